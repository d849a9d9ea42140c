"""Runs GCC's gcc.c-torture/execute. Each test must pass or be refused with a message."""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from running import CRASHED, PASSED, REFUSED, WRONG, argument_parser, check_program, in_parallel

# The options of a test that change what its program means.
MEANINGFUL_OPTIONS = re.compile(
    r"-fwrapv|-fno-strict-overflow|-fgnu89-inline|-finstrument-functions|-std=\w+")
# The tests ask how much stack they may use.
FLAGS = ["-DSTACK_SIZE=16384", "-DSIGNAL_SUPPRESS", "-DNO_TRAMPOLINES"]
# These rely on what C leaves undefined, in a way that happens to work with gcc on a CPU.
UNDEFINED = {
    "20021127-1.c": "defines llabs, and expects not to have it called",
    "pr34099-2.c": "divides a variable that was never set",
    "pr67037.c": "calls a function through a pointer of another type",
}


def options_of(source):
    directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text(errors="replace"))
    return MEANINGFUL_OPTIONS.findall(" ".join(directives))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only these tests")
    parser.add_argument("--sample", type=int, help="only this many, the same ones each time")
    parser.add_argument("--at-least", type=int, default=0, help="how many must pass")
    arguments = parser.parse_args()
    sources = [arguments.folder / name for name in arguments.names]
    sources = sources or sorted(path for path in arguments.folder.glob("*.c")
                                if path.name not in UNDEFINED)
    if arguments.sample:
        sources = random.Random(1).sample(sources, arguments.sample)

    def check(source):
        with tempfile.TemporaryDirectory() as folder:
            return check_program(source, FLAGS + options_of(source), Path(folder), arguments)

    totals = Counter()
    for source, (outcome, reason) in in_parallel(check, sources, arguments.jobs):
        totals[outcome] += 1
        if outcome != PASSED:
            print(f"{source.name}: {outcome} at {reason.replace(f'{source.parent}/', '')}",
                  flush=True)
    print(", ".join(f"{totals[name]} {name}" for name in (PASSED, REFUSED, WRONG, CRASHED)))
    return totals[WRONG] or totals[CRASHED] or totals[PASSED] < arguments.at_least


if __name__ == "__main__":
    sys.exit(1 if main() else 0)
