"""What is measured of each kernel: in its PTX, after ptxas, and as it runs under ptxsim."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from tools import find, run

Kernels = dict[str, dict[str, int]]  # By mangled name, then by measure.

ACCESS = re.compile(r"(?:ld|st|atom|red)\.")
SPACE = re.compile(r"\.(global|shared|local|const|param)\b")
ACCESSES_IN_PTX = re.compile(r"(?<![\w.])(?:ld|st)\.[\w.:]+")
SASS_INSTRUCTION = re.compile(r"^\s+/\*[0-9a-f]+\*/\s+(?!NOP)\S", re.M)
RESIDENT_WARPS = {75: 32, 80: 64, 90: 64, 100: 64}  # Other multiprocessors hold 48.


def occupancy(registers: int, architecture: int) -> int:
    """The percentage of a multiprocessor's warps that its registers allow."""
    most = RESIDENT_WARPS.get(architecture, 48)
    per_warp = 32 * -(-registers // 8) * 8
    return round(100 * min(most, 16384 // per_warp * 4) / most)


def sections(pattern: str, text: str) -> dict[str, str]:
    """Splits the text at each match of a pattern whose one group is a name."""
    parts = re.split(pattern, text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def first_number(pattern: str, text: str) -> int:
    match = re.search(pattern, text)
    return int(match[1]) if match else 0


def assemble(ptx: Path, architecture: int, folder: Path) -> Kernels:
    cubin = folder / "kernels.cubin"
    report = run([find("ptxas"), "-v", f"-arch=sm_{architecture}", ptx, "-o", cubin]).output
    reports = sections(r"Compiling entry function '(.*?)'", report)
    if not reports:
        return {}
    sass = sections(r"^\.text\.(\S+):", run([find("nvdisasm"), "-c", "-ndf", cubin]).output)
    bodies = sections(r"\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)", ptx.read_text())
    kernels = {}
    for name, text in reports.items():
        registers = first_number(r"Used (\d+) registers", text)
        kernels[name] = {
            "registers": registers,
            "occupancy": occupancy(registers, architecture),
            "local": first_number(r"(\d+) bytes cumulative stack", text)
            or first_number(r"(\d+) bytes stack frame", text),
            "generic": sum(not SPACE.search(op) for op in ACCESSES_IN_PTX.findall(bodies[name])),
            "sass": len(SASS_INSTRUCTION.findall(sass[name])),
        }
    return kernels


def is_global_access(instruction: str) -> bool:
    """A generic access counts, since it costs at least as much."""
    space = SPACE.search(instruction)
    return bool(ACCESS.match(instruction)) and (not space or space[1] == "global")


def simulate(ptxsim: Path, program: Path, folder: Path, **variables: Any) -> Kernels:
    statistics = folder / "statistics.tsv"
    run([ptxsim, "--stats", statistics, program], **variables)
    kernels: Kernels = defaultdict(Counter)
    for line in statistics.read_text().splitlines()[1:]:
        name, instruction, count = line.split("\t")
        kernels[name]["issued"] += int(count)
        kernels[name]["global"] += int(count) * is_global_access(instruction)
    return kernels


def demangle(names: list[str]) -> dict[str, str]:
    return dict(zip(names, run(["c++filt", "-p", *names]).output.splitlines())) if names else {}


def plain_name(name: str) -> str:
    """Without scopes or template arguments."""
    return name.split("<")[0].split("::")[-1]


def counterpart(name: str, names: list[str], others: list[str]) -> str | None:
    """The same kernel in another build. Compilers name lambdas and inline namespaces variously."""
    if name in others:
        return name
    ours, theirs = ([each for each in group if plain_name(each) == plain_name(name)]
                    for group in (names, others))
    return theirs[0] if len(ours) == len(theirs) == 1 else None
