"""Runs one-line cases of PTX on ptxsim and compares their results.

A case is `instructions => register=value ...`. The registers are %p %q (predicates), %h %g
(16 bits), %r %s (32) and %d %e (64). `0h3c00` and `0w3c003c00` are 16- and 32-bit registers that
hold those bits, for operands that cannot be constants. A value is an integer, or a float's bits.

Usage: cases.py FILE OUT.ptx [OPTION...], where the cases are the lines of FILE that hold `=>`.
"""

import re
import subprocess
import sys

BITS = {"p": 1, "q": 1, "h": 16, "g": 16, "r": 32, "s": 32, "d": 64, "e": 64}
HEAD = """.version 9.0
.target sm_100a
.address_size 64
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
.global .b8 hexadecimal[6] = {37, 108, 108, 120, 10, 0};
.func show(.reg .b64 value) {
    .local .align 8 .b8 buffer[8];
    .reg .b64 format, values;
    .reg .b32 count;
    st.local.b64 [buffer], value;
    cvta.global.u64 format, hexadecimal;
    cvta.local.u64 values, buffer;
    call (count), vprintf, (format, values);
    ret;
}
.visible .entry main() {
    .reg .pred %p, %q;
    .reg .b16 %h, %g, %half<16>;
    .reg .b32 %r, %s, %word<16>;
    .reg .b64 %d, %e, %shown;
    .shared .align 16 .b8 cell[16];
"""


def with_registers(code):
    moves = []

    def replace(match):
        name, bits = ("half", 16) if match[1] == "h" else ("word", 32)
        moves.append(f"mov.b{bits} %{name}{len(moves)}, 0x{match[2]}; ")
        return f"%{name}{len(moves) - 1}"

    code = re.sub(r"\b0([hw])([0-9a-f]+)", replace, code)
    return "".join(moves) + code


def shown(register):
    bits = BITS[register[1]]
    widen = {1: f"selp.b64 %shown, 1, 0, {register};", 64: f"mov.b64 %shown, {register};"}
    return widen.get(bits, f"cvt.u64.u{bits} %shown, {register};") + " call show, (%shown);"


def run(cases, path, options=()):
    """Each case is its code and its result registers. Returns a list of values for each."""
    lines = [f"{{ {with_registers(code)} }} " + " ".join(map(shown, registers))
             for code, registers in cases]
    with open(path, "w") as file:
        file.write(HEAD + "\n".join(lines) + "\nret;\n}\n")
    output = subprocess.run(["ptxsim", *options, path], stdout=subprocess.PIPE, check=True).stdout
    values = iter(output.split())
    return [[int(next(values), 16) for _ in registers] for _, registers in cases]


def check(lines, path, options=()):
    cases, expectations = [], []
    for line in lines:
        code, results = line.split("=>")
        pairs = [result.split("=") for result in results.split()]
        cases.append((code, [register for register, _ in pairs]))
        expectations.append([int(re.sub("^0[fdhw]", "0x", value), 0) % 2**BITS[register[1]]
                             for register, value in pairs])
    failures = [f"{line.strip()}, but got {' '.join(map(hex, values))}"
                for line, values, expected in zip(lines, run(cases, path, options), expectations)
                if values != expected]
    assert lines and not failures, "\n" + "\n".join(failures[:40])


if __name__ == "__main__":
    with open(sys.argv[1]) as source:
        check([line for line in source if "=>" in line], sys.argv[2], sys.argv[3:])
