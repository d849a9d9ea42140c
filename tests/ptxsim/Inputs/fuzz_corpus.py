"""Writes each case of the tests as a module of its own, for the fuzzer to start from."""

import re
import sys
from pathlib import Path

import cases
import kernels

text = "".join(path.read_text() for path in sorted(Path(__file__).parents[1].glob("*.test")))
modules = [kernels.module_of(module, body) for _, _, module, body, _, _ in kernels.find_cases(text)]
modules += [cases.HEAD.replace("main", "test") + cases.with_registers(code) + "\n}\n"
            for code in re.findall(r"^(.+;) =>", text, re.MULTILINE)]
for index, module in enumerate(modules):
    Path(sys.argv[1], f"case-{index}").write_text(module)
