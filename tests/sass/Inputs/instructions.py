"""Runs single instructions of PTX on many operands, as PTX and as ptxas's machine code.

The two engines must agree. Each line of the file that holds `%d` is a kernel, whose sources are
%a, %b and %c and whose result is %d. A name's suffix gives its bits, as in %a16, and %p and %q are
predicates. Operands are edge cases of every format, and random bits. A line that starts with `90:`
needs sm_90. NaNs count as equal where a line starts with `f16:`, `f32:` or `f64:`, and there `~`
allows the last bits to differ.

Usage: instructions.py FILE FOLDER
"""

import ctypes
import math
import pathlib
import random
import re
import struct
import subprocess
import sys

THREADS, BLOCK = 2048, 128
FORMATS = {"f16": "e", "f32": "f", "f64": "d"}

KERNEL = """.visible .entry k{number}(.param .u64 data) {{
    .reg .b16 %a16, %b16, %c16, %d16;
    .reg .b32 %a32, %b32, %c32, %d32, %r<8>;
    .reg .b64 %a64, %b64, %c64, %d64, %at, %shared, %w<4>;
    .reg .pred %p, %q;
    .shared .align 16 .b8 tile[{tile}];
    mov.u32 %r0, %ctaid.x; mov.u32 %r1, %tid.x; mad.lo.u32 %r0, %r0, {block}, %r1;
    ld.param.u64 %at, [data]; cvta.to.global.u64 %at, %at; mad.wide.u32 %at, %r0, 32, %at;
    mov.u64 %shared, tile; mad.wide.u32 %shared, %r1, 16, %shared;
    ld.global.b64 %a64, [%at]; ld.global.b64 %b64, [%at+8]; ld.global.b64 %c64, [%at+16];
    cvt.u32.u64 %a32, %a64; cvt.u32.u64 %b32, %b64; cvt.u32.u64 %c32, %c64;
    cvt.u16.u64 %a16, %a64; cvt.u16.u64 %b16, %b64; cvt.u16.u64 %c16, %c64;
    setp.lt.s32 %q, %c32, 0;
    {code}
    st.global.b{bits} [%at+24], %d{bits};
    ret;
}}
"""


def operands():
    """Four 64-bit words for each thread: its sources, and room for its result."""
    dice = random.Random(1)
    numbers = [0, 0.5, 1, 1.5, 2.5, 3, 0.1, 255.5, 65504, 1e-7, math.inf, math.nan]
    edges = [1, 2, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 0x7fff, 0x8000, 2**31 - 1, 2**31, 2**63]
    edges += [-edge % 2**64 for edge in edges]
    edges += [int.from_bytes(struct.pack("<" + letter, sign * number), "little")
              for letter in "efd" for number in numbers for sign in (1, -1)]

    def word():
        kind, near_one = dice.randrange(5), dice.uniform(-40, 40)
        if kind == 0:
            return dice.getrandbits(64)
        if kind == 1:
            return int.from_bytes(struct.pack("<ff", near_one, near_one / 16), "little")
        if kind == 2:
            halves = struct.pack("<4e", *(near_one / n for n in (1, 3, 5, 7)))
            return int.from_bytes(halves, "little")
        return dice.choice(edges)

    return b"".join(struct.pack("<4Q", word(), word(), word(), 0) for _ in range(THREADS))


def launch_all(path, count):
    """Runs under ptxsim, and writes what each kernel leaves in memory."""
    cuda, data = ctypes.CDLL("libcuda.so.1"), operands()
    context, module, kernel, address = (ctypes.c_void_p() for _ in range(4))
    size, result = ctypes.c_size_t(len(data)), ctypes.create_string_buffer(len(data))
    assert not cuda.cuInit(0) and not cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    assert not cuda.cuCtxSetCurrent(context) and not cuda.cuMemAlloc_v2(ctypes.byref(address), size)
    assert not cuda.cuModuleLoad(ctypes.byref(module), path.encode())
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(address))
    for number in range(count):
        assert not cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"k%d" % number)
        assert not cuda.cuMemcpyHtoD_v2(address, data, size)
        cuda.cuLaunchKernel(kernel, THREADS // BLOCK, 1, 1, BLOCK, 1, 1, 0, None, arguments, None)
        assert not cuda.cuMemcpyDtoH_v2(result, address, size)
        sys.stdout.buffer.write(result.raw)


def results(path, count, *options):
    output = subprocess.check_output(["ptxsim", *options, sys.executable, "-B", __file__,
                                      "--launch", path, str(count)], timeout=300)
    size = len(output) // count
    return [output[start:start + size] for start in range(0, len(output), size)]


def agree(line, first, second):
    letter = next((letter for name, letter in FORMATS.items() if f"{name}:" in line), None)
    if first == second or not letter:
        return first == second
    x, y = (struct.unpack_from(letter, struct.pack("Q", bits))[0] for bits in (first, second))
    is_close = "~" in line and math.isclose(x, y, rel_tol=2e-3 if letter == "e" else 1e-5,
                                            abs_tol=1e-5)
    return is_close or (math.isnan(x) and math.isnan(y))


def assemble(lines, architecture, folder):
    ptx, cubin = folder / f"{architecture}.ptx", folder / f"{architecture}.cubin"
    kernels = [KERNEL.format(number=number, block=BLOCK, tile=BLOCK * 16,
                             code=re.sub(r"^(\w+: |~ )*", "", line),
                             bits=re.findall(r"%d(\d+)", line)[-1])
               for number, line in enumerate(lines)]
    head = f".version 8.0\n.target sm_{architecture}\n.address_size 64\n"
    ptx.write_text(head + "".join(kernels))
    subprocess.run(["ptxas", f"-arch=sm_{architecture}", ptx, "-o", cubin], check=True)
    return ptx, cubin


def check(lines, architecture, folder):
    ptx, cubin = assemble(lines, architecture, folder)
    failures = 0
    for line, expected, actual in zip(lines, results(ptx, len(lines)),
                                      results(cubin, len(lines), "--sass")):
        rows = zip(struct.iter_unpack("<4Q", expected), struct.iter_unpack("<4Q", actual))
        wrong = [(*good, bad[3]) for good, bad in rows
                 if good != bad and (good[:3] != bad[:3] or not agree(line, good[3], bad[3]))]
        if wrong:
            failures += 1
            print(f"sm_{architecture}: {line}\n    {len(wrong)} differ:",
                  "{:#x}, {:#x}, {:#x} give {:#x} as PTX, and {:#x}".format(*wrong[0]))
    print(f"sm_{architecture}: {len(lines) - failures} kernels agree, {failures} differ")
    return failures


def expand(line):
    """`(a|b)` makes a line for each choice."""
    choices = re.search(r"\(([^()]*\|[^()]*)\)", line)
    if not choices:
        return [line]
    return [done for choice in choices[1].split("|")
            for done in expand(line[:choices.start()] + choice + line[choices.end():])]


def read_lines(path):
    return [done for line in path.read_text().splitlines() if "%d" in line for done in expand(line)]


def main(path, folder):
    lines = read_lines(path)
    folder.mkdir(exist_ok=True)
    older = [line for line in lines if not line.startswith("90:")]
    return check(older, 80, folder) + check(lines, 90, folder) != 0


if __name__ == "__main__":
    if sys.argv[1] == "--launch":
        launch_all(sys.argv[2], int(sys.argv[3]))
    else:
        sys.exit(main(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2])))
