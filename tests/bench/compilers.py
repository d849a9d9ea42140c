"""Builds one file with nvopencc, nvcc or clang, and measures its kernels.

All but nvopencc's own run is cached, so a rerun costs only what the compiler has changed.
"""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

import kernels
from kernels import Kernels
from sources import Source
from tools import Cache, Failure, find, run, version

# The options of nvcc's that clang spells otherwise, or does not need.
CLANG_SPELLINGS = {
    "--extended-lambda": [],
    "--expt-relaxed-constexpr": [],
    "-rdc=true": ["-fgpu-rdc"],
    "-use_fast_math": ["-ffast-math", "-fgpu-flush-denormals-to-zero"],
}


@dataclass
class Build:
    kernels: Kernels = field(default_factory=dict)  # By demangled name.
    seconds: float = 0
    failure: str = ""


@dataclass
class Compilers:
    bin: Path
    cache: Cache
    architecture: int
    simulates: bool

    def key(self, tool: str, source: Source, *more: object) -> tuple[object, ...]:
        return tool, version("nvcc"), self.architecture, source.fingerprint(), *more

    def measure(self, ptx: Path, seconds: float, program: Path | None, **variables: Any) -> Build:
        """A program that computes a wrong result fails here, and its counts are not used."""
        text = ptx.read_bytes()
        _, found = self.cache.get(("ptxas", version("ptxas"), self.architecture, text),
                                  lambda folder: kernels.assemble(ptx, self.architecture, folder))
        failure = ""
        try:
            if program and self.simulates:
                _, counts = self.cache.get(("ptxsim", program, text), lambda folder: (
                    kernels.simulate(self.bin / "ptxsim", program, folder, **variables)))
                for name in counts:
                    found[name] |= counts[name]
        except Failure as error:
            failure = str(error)
        names = kernels.demangle(list(found))
        overloaded = len(set(names.values())) < len(names)
        return Build({name if overloaded else names[name]: found[name] for name in found},
                     seconds, failure)

    def nvcc(self, source: Source) -> Build:
        """Its time is the optimizer's alone. Its PTX is never simulated."""
        def make(folder: Path) -> float:
            command = [find("nvcc"), f"-arch=sm_{self.architecture}", "-ptx", *source.options,
                       source.path, "-o", folder / "kernels.ptx"]
            front_end = run([*command, "-fdevice-syntax-only"]).cpu_seconds
            return run(command).cpu_seconds - front_end

        folder, seconds = self.cache.get(self.key("nvcc", source), make)
        return self.measure(folder / "kernels.ptx", seconds, None)

    def clang(self, source: Source) -> Build:
        toolkit = Path(find("nvcc")).resolve().parents[1]
        command = [find("clang"), "-x", "cuda", f"--cuda-path={toolkit}", "--gcc-toolchain=/usr",
                   "--sysroot=/", f"--cuda-gpu-arch=sm_{self.architecture}", "-O3", "-std=c++17",
                   "-w", "-isystem", toolkit / "include/cccl",
                   *(word for each in source.options for word in CLANG_SPELLINGS.get(each, [each])),
                   source.path]

        def make(folder: Path) -> str:
            try:
                run([*command, "--cuda-device-only", "-S", "-o", folder / "kernels.ptx"])
                if source.checks_itself:
                    run([*command, "--cuda-include-ptx=all", "-fPIC", "-c", "-o", folder / "all.o"])
                    run([find("nvcc"), "-cudart", "shared", "--no-device-link", folder / "all.o",
                         "-o", folder / "program"])
                return ""
            except Failure as error:
                return str(error)

        folder, failure = self.cache.get(self.key("clang", source, version("clang")), make)
        if failure:
            return Build(failure=failure)
        return self.measure(folder / "kernels.ptx", 0,
                            folder / "program" if source.checks_itself else None)

    def ours(self, source: Source, options: list[str]) -> Build:
        """nvcc's front end runs once. Later runs compile its lowered C, in the same program."""
        def make(folder: Path) -> list[str]:
            with tempfile.TemporaryDirectory(dir=folder) as kept:
                shown = run([self.bin / "nvcc-open", f"-arch=compute_{self.architecture}",
                             "-Xopencc", "-show", "--keep", "--keep-dir", kept, *source.options,
                             *(["-cudart", "shared"] if source.checks_itself else ["-ptx"]),
                             source.path, "-o", folder / "program"]).output
                next(Path(kept).glob("*.gpu")).rename(folder / "lowered.gpu")
            return re.findall(r"/gfec'? ((?:-\S+ )*)", shown)[0].split()

        folder, flags = self.cache.get(self.key("lowered", source), make)
        with tempfile.TemporaryDirectory() as temporary:
            ptx = Path(temporary) / "kernels.ptx"
            seconds = run([self.bin / "nvopencc", *flags, *options, folder / "lowered.gpu",
                           "-o", ptx]).cpu_seconds
            return self.measure(ptx, seconds, folder / "program" if source.checks_itself else None,
                                PTXSIM_PTX=ptx)


def attempt(build: Callable[..., Build], *arguments: Any) -> Build:
    try:
        return build(*arguments)
    except Failure as error:
        return Build(failure=str(error))
