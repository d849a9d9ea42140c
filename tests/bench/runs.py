"""What is measured of each kernel as its program runs under ptxsim."""

import hashlib
import json
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kernels import Kernels, Measures
from sources import Source
from tools import run

MODEL_ARCHITECTURE = 90
MODEL_SMS = 2  # The harness's `model` size fills this many.

ACCESS = re.compile(r"(?:ld|st|atom|red)\.")
DIVISION = re.compile(r"(?:div|rem|rcp)\.(?!approx)")  # ptxas makes a routine of each.


@cache
def simulator_version(build: Path) -> str:
    return hashlib.sha256((build / "lib/nvopencc/ptxsim/libcuda.so.1").read_bytes()).hexdigest()


def time_of(kernel: Measures) -> Measures:
    """The roofline figure is its time over the least in which DRAM could move its bytes."""
    dram_cycles = kernel["busy"]["dram bandwidth"]
    return {"cycles": kernel["cycles"], "limit": kernel["limit"],
            "roofline": kernel["cycles"] / dram_cycles if dram_cycles else None}


@dataclass(frozen=True)
class CycleModel:
    """Times the machine code."""

    build: Path
    sms: int
    max_launches: int | None
    max_blocks: int | None

    def key(self) -> tuple[object, ...]:
        return "cycles", simulator_version(self.build), self.options()

    def options(self) -> list[str]:
        values = {"sms": self.sms, "max-launches": self.max_launches, "max-blocks": self.max_blocks}
        return [f"--{name}={value}" for name, value in values.items() if value is not None]

    def run(self, source: Source, program: Path, ptx: Path, cubin: Path) -> Kernels:
        arguments = ("model",) if source.arguments is None else source.arguments
        with tempfile.NamedTemporaryFile() as profile:
            run([self.build / "bin/ptxsim", "--profile", profile.name, *self.options(), program,
                 *arguments], PTXSIM_CUBIN=cubin)
            kernels = json.loads(Path(profile.name).read_text())["kernels"]
        return {kernel["name"]: time_of(kernel) for kernel in kernels}


def is_memory_access(instruction: str) -> bool:
    """Parameters do not count, since ptxas reads most of them as operands."""
    return bool(ACCESS.match(instruction)) and ".param" not in instruction


@dataclass(frozen=True)
class InstructionCounts:
    """Counts the PTX instructions that warps issue, at the program's small size."""

    build: Path

    def key(self) -> tuple[object, ...]:
        return "counts", simulator_version(self.build)

    def run(self, source: Source, program: Path, ptx: Path, cubin: Path) -> Kernels:
        with tempfile.NamedTemporaryFile() as statistics:
            run([self.build / "bin/ptxsim", "--stats", statistics.name, program], PTXSIM_PTX=ptx)
            lines = Path(statistics.name).read_text().splitlines()[1:]
        kernels: Kernels = defaultdict(Counter)
        for line in lines:
            name, instruction, count = line.split("\t")
            kernels[name]["issued"] += int(count)
            kernels[name]["memory"] += int(count) * is_memory_access(instruction)
            kernels[name]["divisions"] += int(count) * bool(DIVISION.match(instruction))
        return kernels
