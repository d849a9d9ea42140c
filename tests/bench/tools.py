"""Running other programs, and remembering what they made."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Callable

TIME_LIMIT_SECONDS = 600


class Failure(Exception):
    """A tool failed. The text is the part of its output that says why."""


@dataclass
class Result:
    output: str
    cpu_seconds: float


def locate(name: str) -> str | None:
    """A variable with the tool's name in capitals overrides the PATH."""
    return shutil.which(os.environ.get(name.upper(), name))


def find(name: str) -> str:
    path = locate(name)
    if not path:
        raise SystemExit(f"cannot find {name}: install it, and put it on the PATH")
    return path


@cache
def version(name: str) -> str:
    return run([find(name), "--version"]).output


def run(command: list[Any], **variables: Any) -> Result:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(list(map(str, command)), env=environment, stdout=log, stderr=log)
        timer = threading.Timer(TIME_LIMIT_SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)  # Only this gives one child's CPU time.
        timer.cancel()
        log.seek(0)
        output = log.read()
    if status:
        lines = output.splitlines() or [f"status {os.waitstatus_to_exitcode(status)}"]
        telling = (line for line in lines if "error" in line or line.startswith("ptxsim:"))
        reason = next(telling, lines[0]).removeprefix("ptxsim: ")
        raise Failure(f"{Path(command[0]).name}: {reason[:200]}")
    return Result(output, usage.ru_utime + usage.ru_stime)


class Cache:
    """Each entry is a folder of files and one JSON value. Several runs can share a cache."""

    def __init__(self, root: Path):
        self.root = root.resolve()
        self.root.mkdir(parents=True, exist_ok=True)

    def get(self, key: tuple[object, ...], make: Callable[[Path], Any]) -> tuple[Path, Any]:
        folder = self.root / f"{key[0]}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}"
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=self.root) as temporary:
                entry = Path(temporary) / "entry"
                entry.mkdir()
                (entry / "value.json").write_text(json.dumps(make(entry)))
                if not folder.exists():
                    entry.rename(folder)
        return folder, json.loads((folder / "value.json").read_text())
