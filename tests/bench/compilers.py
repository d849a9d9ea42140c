"""Builds one file with nvopencc, nvcc or clang, and measures its kernels.

All but nvopencc's own run is cached, so a rerun costs only what the compiler has changed.
"""

import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Callable

import kernels
from kernels import Kernels
from runs import CycleModel, InstructionCounts
from sources import Source
from tools import Cache, Failure, find, locate, run, version

# The options of nvcc's that clang spells otherwise, or does not need.
CLANG_SPELLINGS = {
    "--extended-lambda": [],
    "--expt-relaxed-constexpr": [],
    "-rdc=true": ["-fgpu-rdc"],
    "-use_fast_math": ["-ffast-math", "-fgpu-flush-denormals-to-zero"],
}


@dataclass
class Build:
    kernels: Kernels = field(default_factory=dict)
    seconds: float = 0
    failure: str = ""

    def add(self, more: Kernels) -> None:
        for name in more.keys() & self.kernels.keys():
            self.kernels[name] |= more[name]


@dataclass
class Compilers:
    bin: Path
    cache: Cache
    architecture: int
    simulator: CycleModel | InstructionCounts | None

    def key(self, tool: str, source: Source, *more: object) -> tuple[object, ...]:
        return tool, version("nvcc"), self.architecture, source.fingerprint(), *more

    def clang_key(self, tool: str, source: Source, *more: object) -> tuple[object, ...]:
        return self.key(tool, source, version("clang"), *more)

    def measure(self, source: Source, ptx: Path, program: Path | None) -> Build:
        """A program that computes a wrong result fails here, and its run is not used."""
        text = ptx.read_bytes()
        key = "cubin", version("ptxas"), bool(locate("nvdisasm")), self.architecture, text
        folder, found = self.cache.get(
            key, lambda folder: kernels.assemble(ptx, self.architecture, folder / "kernels.cubin"))
        build, simulator = Build(found), self.simulator
        try:
            if simulator and program and source.can_run:
                run_key = "ptxsim", simulator.key(), program, source.arguments, folder
                build.add(self.cache.get(run_key, lambda _: simulator.run(
                    source, program, ptx, folder / "kernels.cubin"))[1])
        except Failure as error:
            build.failure = str(error)
        return build

    def nvcc(self, source: Source) -> Build:
        """Its time is the optimizer's alone. It runs only on the cycle model, as the baseline."""
        command = [find("nvcc"), f"-arch=compute_{self.architecture}", *source.options, source.path]

        def make_ptx(folder: Path) -> float:
            to_ptx = [*command, "-ptx", "-o", folder / "kernels.ptx"]
            front_end = run([*to_ptx, "-fdevice-syntax-only"]).cpu_seconds
            return run(to_ptx).cpu_seconds - front_end

        # Internal names differ from one build to the next, so a program runs its own PTX.
        def make_program(folder: Path) -> None:
            with tempfile.TemporaryDirectory(dir=folder) as kept:
                run([*command, *linking(source), "--keep", "--keep-dir", kept,
                     "-o", folder / "program"])
                Path(kept, f"{source.name}.ptx").rename(folder / "kernels.ptx")

        folder, seconds = self.cache.get(self.key("nvcc", source), make_ptx)
        program = None
        if isinstance(self.simulator, CycleModel) and source.can_run:
            folder, _ = self.cache.get(self.key("nvcc-program", source), make_program)
            program = folder / "program"
        return replace(self.measure(source, folder / "kernels.ptx", program), seconds=seconds)

    def clang_options(self, source: Source) -> list[Any]:
        toolkit = Path(find("nvcc")).resolve().parents[1]
        return ["-x", "cuda", f"--cuda-path={toolkit}", "--gcc-toolchain=/usr", "--sysroot=/",
                f"--cuda-gpu-arch=sm_{self.architecture}", "-O3", "-std=c++17", "-w",
                "-isystem", toolkit / "include/cccl",
                *(word for each in source.options for word in CLANG_SPELLINGS.get(each, [each])),
                source.path]

    def clang(self, source: Source) -> Build:
        command = [find("clang"), *self.clang_options(source)]

        def make(folder: Path) -> str:
            try:
                run([*command, "--cuda-device-only", "-S", "-o", folder / "kernels.ptx"])
                if source.can_run:
                    run([*command, "--cuda-include-ptx=all", "-fPIC", "-c", "-o", folder / "all.o"])
                    run([find("nvcc"), "--no-device-link", folder / "all.o", *linking(source),
                         *(source.options if source.host_files else []), "-o", folder / "program"])
                return ""
            except Failure as error:
                return str(error)

        folder, failure = self.cache.get(self.clang_key("clang", source), make)
        if failure:
            return Build(failure=failure)
        return self.measure(source, folder / "kernels.ptx", folder / "program")

    def ours(self, source: Source, options: list[str]) -> Build:
        """nvcc's front end runs once. Later runs compile its lowered C, in the same program."""
        def make(folder: Path) -> list[str]:
            with tempfile.TemporaryDirectory(dir=folder) as kept:
                shown = run([self.bin / "nvcc-open", f"-arch=compute_{self.architecture}",
                             "-Xopencc", "-show", "--keep", "--keep-dir", kept, *source.options,
                             source.path, *(linking(source) if source.can_run else ["-fatbin"]),
                             "-o", folder / "program"]).output
                next(Path(kept).glob("*.gpu")).rename(folder / "lowered.gpu")
            return re.findall(r"/gfec'? ((?:-\S+ )*)", shown)[0].split()

        folder, flags = self.cache.get(self.key("lowered", source), make)
        with tempfile.TemporaryDirectory() as temporary:
            ptx, remarks = Path(temporary, "kernels.ptx"), Path(temporary, "remarks.json")
            command = [self.bin / "nvopencc", *flags, *options, folder / "lowered.gpu", "-o", ptx]
            run([*command, f"--remarks-json={remarks}"])
            seconds = run(command).cpu_seconds
            build = self.measure(source, ptx, folder / "program")
            build.add(kernels.estimated_pressures(remarks))
            return replace(build, seconds=seconds)


def linking(source: Source) -> list[str]:
    return ["-cudart", "shared", *source.host_files]


def attempt(build: Callable[..., Build], *arguments: Any) -> Build:
    try:
        return build(*arguments)
    except Failure as error:
        return Build(failure=str(error))
