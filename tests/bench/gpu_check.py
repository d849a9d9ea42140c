"""Runs every self-checking program on this machine's GPU, and times its kernels beside nvcc's."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from sources import Source, programs, read_source
from tools import Failure, find, run

Times = dict[str, float]  # Milliseconds, by kernel.


def build(compiler: str | Path, source: Source, architecture: str, program: Path) -> Path:
    run([compiler, f"-arch={architecture}", "-O2", *source.options, source.path, "-o", program])
    return program


def times_of(program: Path) -> Times:
    """Both sizes check their results. The programs link the real runtime, statically."""
    run([program])
    lines = (line.split("\t") for line in run([program, "full"]).output.splitlines())
    return {fields[1]: float(fields[2]) for fields in lines if fields[0] == "time"}


def print_times(rows: list[tuple[str, float, float]]) -> None:
    print(f"{'kernel':60} {'ours, ms':>10} {'nvcc, ms':>10} {'ratio':>6}")
    for name, ours, theirs in sorted(rows, key=lambda row: row[2] / row[1]):
        print(f"{name:60} {ours:10.4f} {theirs:10.4f} {ours / theirs:6.2f}")
    ratios = [ours / theirs for _, ours, theirs in rows]
    print(f"{len(rows)} kernels: geometric mean {geometric_mean(ratios):.3f} of nvcc's time, "
          f"at worst {max(ratios):.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help="by name (default: all)")
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    arguments = parser.parse_args()
    gpu = run([find("nvidia-smi"), "--id=0", "--query-gpu=name,compute_cap",
               "--format=csv,noheader"])
    print(gpu.output.strip(), flush=True)
    architecture = "sm_" + gpu.output.split(",")[-1].strip().replace(".", "")
    lines = arguments.programs or map(str, programs("programs", "traps", "libraries", "wins"))
    sources = [read_source(line) for line in lines]

    rows, failures = [], 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        def start(compiler: str | Path, source: Source, suffix: str):
            return pool.submit(build, compiler, source, architecture,
                               Path(folder, source.name + suffix))

        # nvcc falls into some of the traps, and they have nothing to time.
        jobs = [(source, start(arguments.build.resolve() / "bin/nvcc-open", source, ".ours"),
                 source.path.parent.name != "traps" and start(find("nvcc"), source, ".nvcc"))
                for source in sources]
        pool.shutdown()  # Nothing else may run while kernels are timed.
        for source, ours, theirs in jobs:
            try:
                our_times = times_of(ours.result())
                their_times = times_of(theirs.result()) if theirs else {}
                rows += [(f"{source.name}:{name}", our_times[name], time)
                         for name, time in their_times.items()]
            except Failure as error:
                print(f"FAILED {source.name}: {error}", flush=True)
                failures += 1
    if rows:
        print_times(rows)
    print(f"{len(sources) - failures} programs passed, {failures} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
