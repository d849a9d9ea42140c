"""What is measured of each kernel: in its PTX, after ptxas, and as it runs under ptxsim."""

import json
import re
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from tools import find, locate, run

Kernels = dict[str, dict[str, int]]  # By mangled name, then by measure.

ACCESS = re.compile(r"(?:ld|st|atom|red)\.")
DIVISION = re.compile(r"(?:div|rem|rcp)\.(?!approx)")  # ptxas makes a routine of each.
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


def assemble(ptx: Path, architecture: int) -> Kernels:
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        return assemble_into(cubin.name, ptx, architecture)


def assemble_into(cubin: str, ptx: Path, architecture: int) -> Kernels:
    report = run([find("ptxas"), "-v", f"-arch=sm_{architecture}", ptx, "-o", cubin]).output
    reports = sections(r"Compiling entry function '(.*?)'", report)
    if not reports:
        return {}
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
        }
    if locate("nvdisasm"):
        sass = sections(r"^\.text\.(\S+):", run([find("nvdisasm"), "-c", "-ndf", cubin]).output)
        for name, kernel in kernels.items():
            kernel["sass"] = len(SASS_INSTRUCTION.findall(sass[name]))
    return kernels


def estimated_pressures(remarks: Path) -> Kernels:
    return {each["function"]: {"pressure": first_number(r"peaks here at (\d+)", each["message"])}
            for each in json.loads(remarks.read_text()) if each["pass"] == "pressure"}


def is_global_access(instruction: str) -> bool:
    """A generic access counts, since it costs at least as much."""
    space = SPACE.search(instruction)
    return bool(ACCESS.match(instruction)) and (not space or space[1] == "global")


def is_memory_access(instruction: str) -> bool:
    """Parameters do not count, since ptxas reads most of them as operands."""
    return bool(ACCESS.match(instruction)) and ".param" not in instruction


def simulate(ptxsim: Path, program: Path, **variables: Any) -> Kernels:
    with tempfile.NamedTemporaryFile() as statistics:
        run([ptxsim, "--stats", statistics.name, program], **variables)
        lines = Path(statistics.name).read_text().splitlines()[1:]
    kernels: Kernels = defaultdict(Counter)
    for line in lines:
        name, instruction, count = line.split("\t")
        kernels[name]["issued"] += int(count)
        kernels[name]["global"] += int(count) * is_global_access(instruction)
        kernels[name]["memory"] += int(count) * is_memory_access(instruction)
        kernels[name]["divisions"] += int(count) * bool(DIVISION.match(instruction))
    return kernels


@cache
def demangle(*names: str) -> dict[str, str]:
    return dict(zip(names, run(["c++filt", "-p", *names]).output.splitlines())) if names else {}


def plain_name(readable: str) -> str:
    """Without scopes or template arguments."""
    return readable.split("<")[0].split("::")[-1]


def counterpart(name: str, ours: Kernels, theirs: Kernels) -> str | None:
    """The same kernel in another build. Lambdas and internal names are mangled variously."""
    if name in theirs:
        return name
    readable = demangle(*ours) | demangle(*theirs)
    for simplify in (str, plain_name):
        wanted = simplify(readable[name])
        own, other = ([each for each in group if simplify(readable[each]) == wanted]
                      for group in (ours, theirs))
        if len(own) == len(other) == 1:
            return other[0]
    return None
