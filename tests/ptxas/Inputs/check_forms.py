"""Checks the table of forms against NVIDIA's tools.

check_forms.py read-back ARCHITECTURE: nvdisasm must read each of our forms as what we print for it.
check_forms.py same-bits ARCHITECTURE LISTING...: what ptxas wrote, we must write bit for bit. That
    covers the bits that nvdisasm does not show.
"""

import collections
import math
import os
import re
import subprocess
import sys
import tempfile
from typing import Iterator, Union

LINE = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(.*?)\s*;\s*/\* 0x(\w{16}) \*/\s*/\* 0x(\w{16}) \*/")
ALIASES = re.compile(r"(?<=IMAD)\.(MOV|SHL|IADD)")  # nvdisasm adds these by the operands.
NEGATIVE_CONSTANT = re.compile(r"(c\[\w+\] ?\[(R\w+\+)?)-(0x\w+)")
HAS_DESCRIPTOR = re.compile(r"(@\S+ )?(LDG?|STG?|ATOMG?|RED|LDGSTS)\..*\.64[]+]")


def run(*command: str, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def instructions(listing: str) -> Iterator[tuple[int, str, int]]:
    """Address, text and bits."""
    for address, text, low, high in LINE.findall(listing):
        yield int(address, 16), ALIASES.sub("", text), int(high + low, 16)


def with_descriptor(text: str, bits: int) -> str:
    """sm_80's listings leave it out."""
    found = HAS_DESCRIPTOR.match(text)
    if not found or "desc[" in text:
        return text
    number = bits >> (32 if found[2] in ("LD", "LDG") else 64) & 63
    return re.sub(r"\[(?=R\w+\.64)", f"desc[UR{number}][", text)


def meaning(text: str) -> list[Union[str, float]]:
    """The words of an instruction, with one spelling for each number."""
    text = re.sub(r"\.L(\d+)", lambda label: hex(int(label[1])), text)
    text = re.sub(r"^((@\S+ )?(RET|CALL\.REL)\S* R\w+) 0x0$", r"\1", text)
    text = NEGATIVE_CONSTANT.sub(lambda found: found[1] + hex(2**16 - int(found[3], 16)), text)
    text = re.sub(r"(c\[\w+\]\[R\d+)\]", r"\1+0x0]", text)
    words: list[Union[str, float]] = []
    for word in re.split(r"[\s,\[\]]+|(?<!e)\+", text.replace(".reuse", "")):
        if re.fullmatch(r"-?0x[0-9a-f]+", word):
            words.append(int(word, 16) % 2**32)
        elif re.fullmatch(r"0f[0-9a-f]+|-?[QS]NAN", word):
            words.append("NAN")
        elif re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", word):
            words.append(f"{float(word):.8e} {math.copysign(1, float(word))}")
        elif word:
            words.append(word)
    return words


def read_back(architecture: str) -> list[str]:
    ours = [line.split(" ", 1) for line in run("sass-forms", architecture, "list").splitlines()]
    with tempfile.NamedTemporaryFile() as file:
        file.write(b"".join(int(bits, 16).to_bytes(16, "little") for bits, _ in ours))
        file.flush()
        listing = run(os.environ["NVDISASM"], "-hex", "-b", f"SM{architecture}", file.name)
    theirs = {address: with_descriptor(text, bits) for address, text, bits in instructions(listing)}
    print(len(ours), "instructions of", len({text.split()[0] for _, text in ours}), "operations")
    return [f"{text} is read as {theirs.get(16 * i)}" for i, (_, text) in enumerate(ours)
            if meaning(text) != meaning(theirs.get(16 * i, ""))]


def in_our_spelling(listing: str) -> Iterator[tuple[int, str, int]]:
    for section in listing.split(".section"):
        labels = {name: int(address, 16) for name, address in
                  re.findall(r"^(\S+):\n(?=(?:\S+:\n)*\s+/\*([0-9a-f]+)\*/)", section, re.M)}
        for address, text, bits in instructions(section):
            text = re.sub(r"(?<=\d) `\(.*\)", "", text)
            text = re.sub(r"`\((.*)\)", lambda label: f".L{labels.get(label[1])}", text)
            text = re.sub(r"[-+][QS]NAN", f"0f{bits >> 32 & 0xffffffff:x}", text)
            yield address, with_descriptor(text, bits), bits


def same_bits(architecture: str, paths: list[str]) -> list[str]:
    theirs = {text: (address, bits) for path in paths
              for address, text, bits in in_our_spelling(open(path).read())}
    lines = "".join(f"{address:x} {text}\n" for text, (address, _) in theirs.items())
    ours = run("sass-forms", architecture, "encode", text=lines).splitlines()
    compared = 2**105 - 1 | 15 << 122  # The text shows no other control bits than reuse.
    lacking: collections.Counter[str] = collections.Counter()
    faults = []
    for (text, (_, bits)), line in zip(theirs.items(), ours):
        if line.startswith("-"):
            lacking[re.sub(r"^@\S+ ", "", text).split()[0]] += 1
        elif difference := (int(line.split()[0], 16) ^ bits) & compared:
            faults.append(f"{text} differs at {[i for i in range(128) if difference >> i & 1]}")
    print(len(theirs) - lacking.total(), "instructions compared")
    print("lacking:", *sorted(lacking))
    return faults


if __name__ == "__main__":
    mode, target, *listings = sys.argv[1:]
    found = read_back(target) if mode == "read-back" else same_bits(target, listings)
    print(*found, f"{len(found)} faults", sep="\n")
