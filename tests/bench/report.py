"""Sets the compilers' kernels side by side, and prints the comparison."""

from dataclasses import dataclass
from statistics import correlation, geometric_mean

from compilers import Build
from kernels import counterpart, demangle

Builds = dict[str, Build]  # One file's, by compiler.

# Each measure's title, and the compiler that it is compared with.
MEASURES = {
    "registers": ("registers", "nvcc"),
    "occupancy": ("occupancy %", "nvcc"),
    "local": ("local bytes", "nvcc"),
    "generic": ("generic ld/st", "nvcc"),
    "sass": ("SASS instructions", "nvcc"),
    "issued": ("instructions issued", "clang"),
    "global": ("global accesses issued", "clang"),
}
COUNTED_WHEN_WORSE = ("registers", "local", "generic")
AVERAGED = ("registers", "occupancy", "sass", "issued", "global")
EMPTY_KERNEL_REGISTERS = 4
NAME_WIDTH = 44


@dataclass
class Row:
    name: str
    measures: dict[str, dict[str, int]]  # By compiler, then by measure.

    def value(self, compiler: str, measure: str) -> int | None:
        return self.measures.get(compiler, {}).get(measure)

    def ratio(self, measure: str, compiler: str = "ours", baseline: str = "") -> float | None:
        value = self.value(compiler, measure)
        base = self.value(baseline or MEASURES[measure][1], measure)
        return value / base if value and base else None

    def is_worse(self, measure: str, compiler: str = "ours") -> bool:
        return (self.value(compiler, measure) or 0) > (self.value("nvcc", measure) or 0)

    def badness(self) -> tuple[bool, float]:
        ratios = [self.ratio(measure) or 0 for measure in ("registers", "sass", "issued")]
        return self.is_worse("local") or self.is_worse("generic"), max(ratios)


def rows_of(file: str, builds: Builds) -> list[Row]:
    ours, rows = builds["ours"].kernels, []
    for name, readable in demangle(*ours).items():
        measures = {compiler: build.kernels[match] for compiler, build in builds.items()
                    if (match := counterpart(name, ours, build.kernels))}
        if measures.get("nvcc", {}).get("registers", 0) > EMPTY_KERNEL_REGISTERS:
            rows.append(Row(f"{file}:{readable}", measures))
    return rows


def ratios(rows: list[Row], measure: str, compiler: str = "ours") -> list[float]:
    return [ratio for row in rows if (ratio := row.ratio(measure, compiler))]


def shorten(name: str) -> str:
    file, kernel = name.split(":", 1)
    head, bracket, arguments = kernel.partition("<")
    return f"{file}:{head.split('::')[-1]}{bracket}{arguments}"[:NAME_WIDTH]


def print_columns(lines: list[list[str]]) -> None:
    """Each title in the first line starts a group of columns."""
    widths = [max(map(len, column)) for column in zip(*lines)]
    for name, *cells in lines:
        print(name.ljust(widths[0]), *(
            ("| " if title else "") + cell.rjust(width)
            for cell, width, title in zip(cells, widths[1:], lines[0][1:])))


def print_table(rows: list[Row]) -> None:
    columns = [(measure, compiler) for measure, (_, baseline) in MEASURES.items()
               for compiler in dict.fromkeys(["ours", baseline, "clang"])
               if (compiler != "clang" or measure in ("registers", "sass", "issued", "global"))
               and any(row.value(compiler, measure) is not None for row in rows)]
    lines = [["", *(measure if compiler == "ours" else "" for measure, compiler in columns)],
             ["kernel", *(compiler for _, compiler in columns)]]
    for row in sorted(rows, key=Row.badness, reverse=True):
        values = (row.value(compiler, measure) for measure, compiler in columns)
        lines.append([shorten(row.name), *("-" if each is None else str(each) for each in values)])
    print_columns(lines)


def print_summary(rows: list[Row], files: dict[str, Builds]) -> None:
    print(f"\n{len(rows)} kernels in {len(files)} files. Geometric means of ratios:")
    for measure in AVERAGED:
        title, baseline = MEASURES[measure]
        means = [f"{compiler} {geometric_mean(found):.3f} ({len(found)} kernels)"
                 for compiler in ("ours", "clang")
                 if compiler != baseline and (found := ratios(rows, measure, compiler))]
        if means:
            print(f"  {title}, to {baseline}'s: {', '.join(means)}")
    for measure in COUNTED_WHEN_WORSE:
        counts = [f"{compiler} {sum(row.is_worse(measure, compiler) for row in rows)}"
                  for compiler in ("ours", "clang") if ratios(rows, "registers", compiler)]
        print(f"  kernels with more {MEASURES[measure][0]} than nvcc's: {', '.join(counts)}")
    estimates = [(pressure, row.value("ours", "registers")) for row in rows
                 if (pressure := row.value("ours", "pressure"))]
    if all(len(set(column)) > 2 for column in zip(*estimates)) and estimates:
        print(f"  our pressure estimate against ptxas's registers: "
              f"correlation {correlation(*zip(*estimates)):.2f}")

    both = [each for each in files.values() if each["ours"].kernels and each["nvcc"].kernels]
    ours, theirs = (sum(builds[name].seconds for builds in both) for name in ("ours", "nvcc"))
    if theirs > 0:
        print(f"  compile time: ours {ours:.2f} s, nvcc's optimizer {theirs:.2f} s, "
              f"ratio {ours / theirs:.3f}")
    for file, builds in files.items():
        for compiler, build in builds.items():
            if build.failure:
                print(f"FAILED {file} with {compiler}: {build.failure}")


def print_contribution(option: str, rows: list[Row]) -> None:
    """The rows have a build called `without`, made with the option."""
    cells = []
    for measure in ("registers", "sass", "issued", "global"):
        if found := [ratio for row in rows if (ratio := row.ratio(measure, "without", "ours"))]:
            cells.append(f"{measure} {geometric_mean(found):.3f} "
                         f"({sum(ratio > 1 for ratio in found):2} up, "
                         f"{sum(ratio < 1 for ratio in found):2} down)")
    print(f"{option:34}", *cells, sep="  ", flush=True)
