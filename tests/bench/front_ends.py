"""Compares our code from clang's front end with ours from nvcc's, and with clang's own.

Each figure is a ratio of modelled cycles, but the last, which is of CPU time on the same IR: ours
to that of LLVM's optimizer and back end. Lower is better. See doc/clang.md.
"""

import argparse
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from compilers import Build, Compilers, attempt
from runs import MODEL_ARCHITECTURE, MODEL_SMS, CycleModel
from sources import Source, programs, read_source
from tools import Cache, find, run

COLUMNS = ("to nvcc-open", "to clang", "compile time")


def through_clang(compilers: Compilers, source: Source, options: list[str]) -> Build:
    """Its seconds are a ratio. The PTX runs in the program that clang has built by itself."""
    def make(folder: Path) -> None:
        run([compilers.bin / "clang-open", *compilers.clang_options(source), "--cuda-device-only",
             "-S", "-emit-llvm", "-fno-strict-aliasing", "-o", folder / "kernels.ll"],
            NVOPENCC_CLANG=find("clang"))

    header = compilers.bin.parent / "lib/nvopencc/clang/__clang_cuda_runtime_wrapper.h"
    key = compilers.clang_key("llvm-ir", source, header.read_text())
    ir = compilers.cache.get(key, make)[0] / "kernels.ll"
    target = f"sm_{compilers.architecture}"
    with tempfile.TemporaryDirectory() as temporary:
        ptx = Path(temporary, "kernels.ptx")
        version = ".".join(re.findall(r"\+ptx(\d)(\d)", ir.read_text())[0])
        ours = run([compilers.bin / "nvopencc", f"-arch={target}", f"-TARG:ptx={version}", *options,
                    ir, "-o", ptx]).cpu_seconds
        theirs = compilers.cache.get(("llvm-time", ir), lambda _: run(
            [find("clang"), "--target=nvptx64-nvidia-cuda", f"-march={target}", "-O3", "-w", "-S",
             ir, "-o", "/dev/null"]).cpu_seconds)[1]
        built = compilers.cache.get(compilers.clang_key("clang", source), lambda _: "")[0]
        return replace(compilers.measure(source, ptx, built / "program"), seconds=ours / theirs)


def cycle_ratios(build: Build, baseline: Build) -> dict[str, float]:
    return {name: kernel["cycles"] / baseline.kernels[name]["cycles"]
            for name, kernel in build.kernels.items()
            if kernel.get("cycles") and baseline.kernels.get(name, {}).get("cycles")}


def print_row(label: str, columns: list[list[float]]) -> None:
    means = (f"{geometric_mean(ratios):14.3f}" if ratios else f"{'':14}" for ratios in columns)
    print(f"{label:40}", *means, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: tests/programs")
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    parser.add_argument("--cache", type=Path, help="default: BUILD/bench")
    parser.add_argument("--options", type=str.split, default=[], help="for nvopencc")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    compilers = Compilers(build / "bin", Cache(arguments.cache or build / "bench"),
                          MODEL_ARCHITECTURE, CycleModel(build, MODEL_SMS, None, None))
    totals: list[list[float]] = [[] for _ in COLUMNS]
    print(f"{'':40}", *(f"{title:>14}" for title in COLUMNS))
    for source in map(read_source, arguments.files or map(str, programs("programs"))):
        own = attempt(compilers.clang, source)
        new = own if own.failure else attempt(through_clang, compilers, source, arguments.options)
        if new.failure:
            print(f"FAILED {source.name}: {new.failure}")
            continue
        to_ours = cycle_ratios(new, attempt(compilers.ours, source, arguments.options))
        columns = [list(to_ours.values()), list(cycle_ratios(new, own).values()), [new.seconds]]
        print_row(source.name, columns)
        for name, ratio in to_ours.items():
            if abs(ratio - 1) > 0.03:
                print_row(f"  {name[:38]}", [[ratio]])
        totals = [total + column for total, column in zip(totals, columns)]
    print_row(f"Geometric means of {len(totals[0])} kernels", totals)
    return not totals[0]


if __name__ == "__main__":
    sys.exit(main())
