"""The CUDA files that are measured: the project's self-checking programs, or anyone's."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
HARNESS = TESTS / "support/harness.cuh"
HOST_SUFFIXES = (".c", ".cc", ".cpp", ".o", ".a")


@dataclass(frozen=True)
class Source:
    path: Path
    options: tuple[str, ...]  # For nvcc, without -arch.
    checks_itself: bool
    arguments: tuple[str, ...] | None = None  # To run an outside program with.
    host_files: tuple[str, ...] = ()  # The rest of that program.

    @property
    def can_run(self) -> bool:
        return self.checks_itself or self.arguments is not None

    @property
    def name(self) -> str:
        return self.path.stem

    def fingerprint(self) -> tuple[object, ...]:
        harness = HARNESS.read_bytes() if self.checks_itself else self.path
        text = self.path.read_bytes()
        host = ((name, Path(name).read_bytes()) for name in self.host_files)
        return self.name, text, self.options, harness, self.can_run, *host


def read_source(line: str) -> Source:
    """Takes a path or the name of one of our programs, then any options and host files for nvcc,
    then any `--` and the program's arguments."""
    line = line.removeprefix("\N{BYTE ORDER MARK}")
    name, *options = [line] if Path(line).exists() else shlex.split(line)
    arguments = None
    if "--" in options:
        end = options.index("--")
        options, arguments = options[:end], tuple(options[end + 1:])
    path = next((path for path in programs("*") if path.stem == name), Path(name)).resolve()
    if not path.is_file():
        raise SystemExit(f"bench: no such file or program: {name}")
    command = re.search(r"^// RUN:.*check_program %s(.*)", path.read_text(errors="replace"), re.M)
    if command:
        options += [word for word in command[1].split() if not word.startswith("-arch=")]
    host_files = tuple(word for word in options
                       if word.endswith(HOST_SUFFIXES) and not word.startswith("-"))
    options = [word for word in options if word not in host_files]
    return Source(path, tuple(options), bool(command), arguments, host_files)


def programs(*folders: str) -> list[Path]:
    return [path for folder in folders for path in sorted(TESTS.glob(f"{folder}/*.cu"))]
