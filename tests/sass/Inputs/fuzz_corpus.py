"""Seeds the fuzzer with the cubins and the listings of the kernels of instructions.test.

Usage: fuzz_corpus.py FOLDER
"""

import pathlib
import re
import subprocess
import sys
import tempfile

import instructions

corpus = pathlib.Path(sys.argv[1])
lines = instructions.read_lines(pathlib.Path(__file__).parent.parent / "instructions.test")
with tempfile.TemporaryDirectory() as folder:
    _, cubin = instructions.assemble(lines[:1], 90, pathlib.Path(folder))
    (corpus / "cubin").write_bytes(cubin.read_bytes())
    _, cubin = instructions.assemble(lines, 90, pathlib.Path(folder))
    listing = subprocess.check_output(["nvdisasm", "-c", "-hex", cubin], text=True)
for number, section in enumerate(listing.split("\t.section\t")[1:]):
    section = re.sub(r"\bk\d+\b", "test", re.sub(" +", " ", section))
    without_padding = section.partition(" NOP;")[0].rpartition("\n")[0]
    (corpus / f"listing{number}").write_text(".section " + without_padding)
