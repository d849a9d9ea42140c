"""Runs lines of PTX as PTX and as ptxas-open's machine code. The two must agree.

The lines are as in tests/sass/Inputs/instructions.py. They may call what functions.ptx defines.
In `A == B`, A runs as machine code and B as PTX.
"""

import argparse
import pathlib
import re
import subprocess
import sys

import random_lines

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "sass" / "Inputs"))
import instructions  # noqa: E402


def write_module(path, lines, architecture):
    kernels = [instructions.KERNEL.format(number=number, block=instructions.BLOCK,
                                          tile=instructions.BLOCK * 16,
                                          code=re.sub(r"^(\w+: |~ )*", "", line),
                                          bits=re.findall(r"%d(\d+)", line)[-1])
               for number, line in enumerate(lines)]
    path.write_text(f".version 8.0\n.target sm_{architecture}\n.address_size 64\n"
                    + (HERE / "functions.ptx").read_text() + "".join(kernels))
    return path


def assembler(flags):
    def assemble(lines, architecture, folder):
        sides = [line.split(" == ") for line in lines]
        ours = write_module(folder / f"{architecture}.ptx", [x[0] for x in sides], architecture)
        cubin = ours.with_suffix(".cubin")
        subprocess.run(["ptxas-open", "-w", f"-arch=sm_{architecture}", *flags, ours, "-o", cubin],
                       check=True)
        return write_module(folder / "reference.ptx", [x[-1] for x in sides], architecture), cubin
    return assemble


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags are ptxas-open's.",
                                     allow_abbrev=False)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--lines", type=pathlib.Path, help="a file of lines")
    parser.add_argument("--random", type=int, default=0, help="add this many random lines")
    parser.add_argument("--first", type=int, default=1, help="their first seed")
    parser.add_argument("--targets", default="80,90")
    parser.add_argument("--only-write", action="store_true", help="write 90.ptx, and run nothing")
    settings, flags = parser.parse_known_args()
    lines = instructions.read_lines(settings.lines) if settings.lines else []
    lines += map(random_lines.generate, range(settings.first, settings.first + settings.random))
    settings.folder.mkdir(exist_ok=True)
    if settings.only_write:
        write_module(settings.folder / "90.ptx", [line.split(" == ")[0] for line in lines], 90)
        return False
    instructions.assemble = assembler(flags)
    return any([instructions.check([line for line in lines
                                    if target == "90" or not line.startswith("90:")],
                                   int(target), settings.folder)
                for target in settings.targets.split(",")])


if __name__ == "__main__":
    sys.exit(main())
