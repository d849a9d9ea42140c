"""Runs Csmith's random programs. Each must print the checksum that gcc's build of it prints."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from running import PASSED, argument_parser, check_program, find_clang, in_parallel, run

HEADERS = "-I/usr/include/csmith"
SKIPPED = "skipped"
MISALIGNED = "misaligned address"
# Seeds take turns, so that what Csmith leaves out by default is covered too.
STYLES = [[], ["--inline-function", "--max-funcs", "5"], ["--no-volatiles", "--max-funcs", "5"],
          ["--no-volatiles", "--no-global-variables", "--max-funcs", "4"]]


def is_misaligned_for_clang(folder):
    """A plain pointer to a packed member is undefined, and the IR then claims its alignment."""
    run([find_clang(), "-w", "--target=nvptx64", "-march=sm_75", "-S", folder / "program.ll",
         "-o", folder / "clang.ptx"])
    return MISALIGNED in run(["ptxsim", folder / "clang.ptx"]).stderr


def check(seed, arguments):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, native = folder / f"csmith{seed}.c", folder / "native"
        generate = ["csmith", "--seed", str(seed), "--no-argc", *STYLES[seed % len(STYLES)]]
        # Csmith leaves a platform.info where it runs.
        source.write_text(run(["env", "-C", folder, *generate]).stdout)
        built = run(["gcc", "-w", HEADERS, source, "-o", native])
        expected = run([native], seconds=1) if built.returncode == 0 else built
        if expected.returncode:  # Some programs never end.
            return SKIPPED, ""
        outcome, reason = check_program(source, [HEADERS], folder, arguments, expected.stdout)
        if arguments.clang and MISALIGNED in reason and is_misaligned_for_clang(folder):
            return SKIPPED, ""
        return outcome, f"{reason}\n  from: {' '.join(generate)}"


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    totals = Counter()
    for seed, (outcome, reason) in in_parallel(lambda seed: check(seed, arguments), seeds,
                                               arguments.jobs):
        totals[outcome if outcome in (PASSED, SKIPPED) else "failed"] += 1
        if outcome not in (PASSED, SKIPPED):
            print(f"seed {seed}: {outcome} at {reason}", flush=True)
        if totals.total() % 100 == 0 or seed == seeds[-1]:
            print(f"{totals[PASSED]} passed, {totals['failed']} failed, "
                  f"{totals[SKIPPED]} skipped", flush=True)
    return totals["failed"] or not totals[PASSED]


if __name__ == "__main__":
    sys.exit(1 if main() else 0)
