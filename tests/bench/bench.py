"""Compares nvopencc's kernels with nvcc's and clang's, worst first. See doc/performance.md."""

import argparse
import os
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

import chart
import report
from assemblers import compare_assemblers
from compilers import Build, Compilers, attempt
from report import Builds, Row
from runs import MODEL_ARCHITECTURE, MODEL_SMS, CycleModel
from sources import Source, programs, read_source
from tools import Cache, Failure, locate, run, version

OWN_SWITCH = r"^  (\w+)=on +"
NOT_OPTIMIZATIONS = ("prec_div", "prec_sqrt", "fmad", "pressure")
OLDEST_CLANG = 23  # The oldest that is known to read CUDA 13.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a .cu file or one of our "
                        "programs by name, with any nvcc options after it in the same argument, "
                        "and then -- and any arguments to run an outside program with; "
                        "@LIST reads one a line (default: tests/programs and tests/libraries)")
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    parser.add_argument("--cache", type=Path, help="default: BUILD/bench")
    parser.add_argument("--arch", type=int, action="append", help="default: 90 and 120")
    parser.add_argument("--options", type=shlex.split, default=[], help="for nvopencc")
    parser.add_argument("--no-libraries", action="store_true", help="tests/programs alone")
    parser.add_argument("--no-clang", action="store_true")
    parser.add_argument("--no-run", action="store_true", help="leave out modelled time")
    parser.add_argument("--sms", type=int, default=MODEL_SMS,
                        help="how many SMs to model (default: %(default)s)")
    parser.add_argument("--max-launches", type=int, metavar="N", help="stop each program there")
    parser.add_argument("--max-blocks", type=int, metavar="N", help="stop each program there")
    parser.add_argument("--passes", action="store_true", help="turn off each pass in turn")
    parser.add_argument("--against", action="append", default=[], metavar="OPTIONS",
                        help="show what these options for nvopencc change")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="of the first architecture")
    parser.add_argument("--ptxas-open", nargs="?", const="ours", choices=("ours", "nvcc", "clang"),
                        help="compare ptxas-open with ptxas instead, on that compiler's PTX; "
                        "--options and --against are then for ptxas-open")
    return parser.parse_args()


def build_all(sources: list[Source], build: Callable[[Source], Build]) -> list[Build]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda source: attempt(build, source), sources))


def all_rows(files: dict[str, Builds]) -> list[Row]:
    return [row for file, builds in files.items() for row in report.rows_of(file, builds)]


def pass_switches(compilers: Compilers) -> list[str]:
    switches = []
    for group in ("WOPT", "CG"):
        listing = run([compilers.bin / "nvopencc", f"--help={group}"]).output
        switches += [f"-{group}:{name}=off" for name in re.findall(OWN_SWITCH, listing, re.M)
                     if name not in NOT_OPTIMIZATIONS]
    return switches


def label(source: Source, sources: list[Source]) -> str:
    is_unique = sum(other.name == source.name for other in sources) == 1
    return source.name if is_unique else f"{source.name}#{sources.index(source)}"


def compare(arguments: argparse.Namespace, sources: list[Source],
            compilers: Compilers) -> dict[str, Builds]:
    files: dict[str, Builds] = {label(source, sources): {} for source in sources}

    def add(compiler: str, build: Callable[[Source], Build]) -> None:
        for builds, result in zip(files.values(), build_all(sources, build)):
            builds[compiler] = result

    add("ours", lambda source: compilers.ours(source, arguments.options))
    add("nvcc", compilers.nvcc)
    if not arguments.no_clang:
        add("clang", compilers.clang)
    report.print_table(all_rows(files))
    report.print_summary(all_rows(files), files)

    for option in arguments.against + (pass_switches(compilers) if arguments.passes else []):
        add("without", lambda source: compilers.ours(source, arguments.options + option.split()))
        report.print_contribution(option, all_rows(files))
        for file, builds in files.items():
            if builds["without"].failure and not builds["ours"].failure:
                print(f"FAILED {file} with {option}: {builds['without'].failure}")
    return files


def check_options(build: Path, options: list[str]) -> None:
    """nvopencc only warns of an unknown option, and the figures would be the default build's."""
    done = run([build / "bin/nvopencc", *options, "-x", "c", os.devnull, "-o", os.devnull])
    if "warning" in done.output:
        raise Failure(done.output.strip())


def has_recent_clang() -> bool:
    found = locate("clang") and re.search(r"clang version (\d+)", version("clang"))
    return bool(found) and int(found[1]) >= OLDEST_CLANG


def main() -> int:
    arguments = parse_arguments()
    if not locate("nvdisasm"):
        print("No modelled time or SASS counts: put nvdisasm on the PATH, or its path in NVDISASM.")
        arguments.no_run = True
    if not arguments.no_clang and not arguments.ptxas_open and not has_recent_clang():
        print(f"No comparison with clang: put clang {OLDEST_CLANG} or later on the PATH, "
              "or its path in CLANG.")
        arguments.no_clang = True
    folders = ["programs"] if arguments.no_libraries else ["programs", "libraries"]
    lines = arguments.files or map(str, programs(*folders))
    sources = list(dict.fromkeys(read_source(line) for line in lines if line.strip()))
    cache = Cache(arguments.cache or arguments.build / "bench")
    build = arguments.build.resolve()
    model = CycleModel(build, arguments.sms, arguments.max_launches, arguments.max_blocks)
    if arguments.ptxas_open:
        architecture = arguments.arch[0] if arguments.arch else MODEL_ARCHITECTURE
        simulator = None if arguments.no_run else model
        compilers = Compilers(build / "bin", cache, architecture, simulator)
        return compare_assemblers(sources, compilers, arguments.ptxas_open, arguments.options,
                                  arguments.against)
    check_options(build, arguments.options + " ".join(arguments.against).split())
    has_failed = False
    for index, architecture in enumerate(arguments.arch or [MODEL_ARCHITECTURE, 120]):
        print(f"\nsm_{architecture}", flush=True)
        is_timed = architecture == MODEL_ARCHITECTURE and not arguments.no_run
        compilers = Compilers(build / "bin", cache, architecture, model if is_timed else None)
        files = compare(arguments, sources, compilers)
        if arguments.chart and index == 0:
            chart.draw(all_rows(files), arguments.chart)
        has_failed |= any(builds["ours"].failure and not builds["nvcc"].failure
                          for builds in files.values())
        has_failed |= all(builds["ours"].failure for builds in files.values())
    return has_failed


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError, ValueError) as error:
        sys.exit(f"bench: {error}")
