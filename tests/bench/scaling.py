"""Checks that ten times the input costs at most 14 times the CPU time and memory."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scaling_shapes import SHAPES
from tools import find, run

GROWTH, COST_LIMIT = 10, 14
MEGABYTE_LIMITS = {"ifs": 500}  # At the larger size.
NVCC_SHAPE, NVCC_SHARE_LIMIT = "ifs", 1 / 50  # At the smaller size.

Command = list[Path | str]


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help="of: " + ", ".join(SHAPES))
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="the fastest of them counts")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--nvcc", action="store_true", help=f"also time nvcc on {NVCC_SHAPE}")
    which.add_argument("--ptxas-open", action="store_true",
                       help="measure that instead, on our PTX for the shapes")
    parser.add_argument("--instructions", action="store_true",
                        help="also count them with valgrind, free of noise and of the cache")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the programs there")
    arguments = parser.parse_args()
    if arguments.ptxas_open and not arguments.shapes:
        # The larger struct does not fit a thread's stack.
        arguments.shapes = [name for name in SHAPES if name != "structs"]
    for name in arguments.shapes:
        if name not in SHAPES:
            parser.error(f"there is no shape named {name}")
    return arguments


def measure(compiler: Command, source: Path, repeats: int) -> Cost:
    """The memory is that of the largest stage. GNU time keeps Python's own out of it."""
    command = [find("time"), "--format=%M", *compiler, source, "-o", source.with_suffix(".out")]
    results = [run(command) for _ in range(repeats)]
    return Cost(sum(result.cpu_seconds for result in results) / repeats,
                int(results[0].output.split()[-1]) * 1024 / 1e6)


def count_instructions(compiler: Command, source: Path) -> int:
    report = run([find("valgrind"), "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes",
                  "--cachegrind-out-file=/dev/null", *compiler, source, "-o", "/dev/null"]).output
    return sum(int(count.replace(",", "")) for count in re.findall(r"I +refs: +([\d,]+)", report))


def compare_instructions(compiler: Command, sources: list[Path]) -> bool:
    small, large = (count_instructions(compiler, source) for source in sources)
    is_met = large / small <= COST_LIMIT
    print(f"  {small / 1e6:.0f} million instructions, and {large / small:.1f} times as many"
          f"{verdict(is_met)}", flush=True)
    return is_met


def verdict(is_met: bool) -> str:
    return "" if is_met else "  OVER THE LIMIT"


def compare_with_nvcc(source: Path, ours: Cost) -> bool:
    command = [find("nvcc"), "-x", "cu", "-ptx", source, "-o", source.with_suffix(".nvcc.ptx")]
    seconds = run(command).cpu_seconds - run([*command, "-fdevice-syntax-only"]).cpu_seconds
    is_met = ours.seconds <= seconds * NVCC_SHARE_LIMIT
    print(f"  nvcc's optimizer takes {seconds:.1f} s on the smaller: "
          f"{seconds / ours.seconds:.0f} times as long{verdict(is_met)}")
    return is_met


def check_shape(name: str, folder: Path, arguments: argparse.Namespace) -> bool:
    write, size = SHAPES[name]
    if arguments.ptxas_open:
        size //= 2  # A cubin holds about 21,000 kernels.
    sources = [folder / f"{name}{each}.i" for each in (size, size * GROWTH)]
    sources[0].write_text(write(size))
    sources[1].write_text(write(size * GROWTH))
    compiler: Command = [arguments.build / "bin/nvopencc"]
    if arguments.ptxas_open:
        for source in sources:
            run([*compiler, "-TARG:compute_90", source, "-o", source.with_suffix(".ptx")])
        sources = [source.with_suffix(".ptx") for source in sources]
        compiler = [arguments.build / "bin/ptxas-open", "-w", "-arch=sm_90"]
    # The smaller is repeated for as long as the larger runs, so that both meet the same noise.
    rounds = [(measure(compiler, sources[0], GROWTH), measure(compiler, sources[1], 1))
              for _ in range(arguments.runs)]
    small, large = map(min, zip(*rounds))
    time_ratio, memory_ratio = large.seconds / small.seconds, large.megabytes / small.megabytes
    is_met = (max(time_ratio, memory_ratio) <= COST_LIMIT and
              large.megabytes <= MEGABYTE_LIMITS.get(name, large.megabytes))
    print(f"{name:<11}{size:>6} |{small.seconds:>7.3f}{large.seconds:>7.2f}{time_ratio:>6.1f} |"
          f"{small.megabytes:>5.0f}{large.megabytes:>6.0f}{memory_ratio:>6.1f}{verdict(is_met)}",
          flush=True)
    if arguments.instructions:
        is_met &= compare_instructions(compiler, sources)
    if arguments.nvcc and name == NVCC_SHAPE:
        is_met &= compare_with_nvcc(sources[0], small)
    return is_met


def main() -> int:
    arguments = parse_arguments()
    print("shape        size |seconds    x10 ratio |   MB   x10 ratio")
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        return not all([check_shape(name, folder, arguments)
                        for name in arguments.shapes or SHAPES])


if __name__ == "__main__":
    sys.exit(main())
