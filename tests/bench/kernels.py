"""What is measured of each kernel without running it."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from tools import find, locate, run

Measures = dict[str, Any]  # Numbers, but for the name of a kernel's limit.
Kernels = dict[str, Measures]  # By mangled name, then by measure.

SASS_INSTRUCTION = re.compile(r"^\s+/\*[0-9a-f]+\*/\s+(?!NOP)\S", re.M)


def sections(pattern: str, text: str) -> dict[str, str]:
    """Splits the text at each match of a pattern whose one group is a name."""
    parts = re.split(pattern, text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def first_number(pattern: str, text: str) -> int:
    match = re.search(pattern, text)
    return int(match[1]) if match else 0


def read_report(report: str) -> Kernels:
    """Of `ptxas -v`."""
    return {name: {"registers": first_number(r"Used (\d+) registers", text),
                   "local": first_number(r"(\d+) bytes cumulative stack", text)
                   or first_number(r"(\d+) bytes stack frame", text)}
            for name, text in sections(r"Compiling entry function '(.*?)'", report).items()}


def assemble(ptx: Path, architecture: int, cubin: Path) -> Kernels:
    command = [find("ptxas"), "-v", f"-arch=sm_{architecture}", ptx, "-o", cubin]
    kernels = read_report(run(command).output)
    if kernels and locate("nvdisasm"):
        sass = sections(r"^\.text\.(\S+):", run([find("nvdisasm"), "-c", "-ndf", cubin]).output)
        for name, kernel in kernels.items():
            kernel["sass"] = len(SASS_INSTRUCTION.findall(sass[name]))
    return kernels


def estimated_pressures(remarks: Path) -> Kernels:
    return {each["function"]: {"pressure": first_number(r"peaks here at (\d+)", each["message"])}
            for each in json.loads(remarks.read_text()) if each["pass"] == "pressure"}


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
