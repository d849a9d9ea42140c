"""Checks wgmma on seeded matrices, in every type and in each of the manual's canonical layouts.

Usage: wgmma.py OUT.ptx [ptxas]. With ptxas, the kernels are only assembled.
"""

import itertools
import random
import struct
import subprocess
import sys

generator = random.Random(1)
BITS = {"f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "s32": 32, "s8": 8, "u8": 8, "e4m3": 8,
        "e5m2": 8, "b1": 1}
RANGES = {"s8": (-128, 127), "u8": (0, 255), "b1": (0, 1), "s32": (2**31 - 200, 2**31 - 1)}
TYPES = ["f32.f16.f16", "f16.f16.f16", "f32.bf16.bf16", "f32.tf32.tf32", "f32.e4m3.e5m2",
         "f16.e5m2.e4m3", "s32.s8.u8", "s32.u8.s8.satfinite", "s32.b1.b1.and.popc"]
SWIZZLE_CODES = {1: 0, 2: 3, 4: 2, 8: 1}  # By the 16-byte chunks in a row of the pattern.
B_START, SHARED_BYTES = 17 * 1024, 50 * 1024


def encode(name, value):
    if name in RANGES:
        return value % 2**BITS[name]
    if name == "e4m3":
        return [0, 0x38, 0x40, 0x44][abs(value)] | (value < 0) << 7
    size = "e" if name in ("f16", "e5m2") else "f"
    bits = int.from_bytes(struct.pack(size, value), "little")
    ignored = generator.getrandbits(13) if name == "tf32" and value else 0
    return bits >> {"bf16": 16, "e5m2": 8}.get(name, 0) | ignored


def words(name, values):
    packed = sum(encode(name, value) << BITS[name] * index for index, value in enumerate(values))
    return [packed >> shift & 0xffffffff for shift in range(0, BITS[name] * len(values), 32)]


def random_matrix(name, rows, columns):
    low, high = RANGES.get(name, (-3, 3))
    return [[generator.randint(low, high) for _ in range(columns)] for _ in range(rows)]


def fragments(name, matrix, run):
    """Each thread's registers. It holds `run` neighbours of a row, then those 8 rows below."""
    return [words(name, [matrix[thread // 32 * 16 + thread % 32 // 4 + down][start + index]
                         for start in range(thread % 4 * run, len(matrix[0]), 4 * run)
                         for down in (0, 8) for index in range(run)]) for thread in range(128)]


def layout_offset(index, shape, strides):
    offset = 0
    for size, stride in zip(shape, strides):
        index, part = divmod(index, size)
        offset += part * stride
    return offset


def place(shared, start, name, matrix, width, is_transposed):
    """Stores a matrix of MN by K in a layout of the manual's table, and returns its descriptor."""
    bits, depth = BITS[name], len(matrix[0])
    t, many = 128 // bits, 1024
    atom, chunks = 8 * width * t, depth // t
    base_offset = generator.randrange(8) if width > 1 else 0
    start += 128 * base_offset
    skipped = 0
    if is_transposed:
        along_k, along_mn = atom, atom * (depth // 8)
        lbo, sbo = (along_k, along_mn) if width == 1 else (along_mn, along_k)
        mn, k = ((t, width, many), (1, t, along_mn)), ((8, many), (width * t, along_k))
    elif width == 1:
        lbo, sbo = atom + t, (atom + t) * chunks + t
        mn, k = ((8, many), (t, sbo)), ((t, many), (1, lbo))
    else:
        lbo, sbo, skipped = t, 2 * atom, 16 * generator.randrange(0, width - chunks + 1, 2)
        mn, k = ((8, many), (width * t, sbo)), ((t, many), (1, t))
    for (row, values), column in itertools.product(enumerate(matrix), range(depth)):
        bit = (layout_offset(row, *mn) + layout_offset(column, *k)) * bits + 8 * skipped
        bit ^= (bit >> 10) % width << 7
        word, shift = divmod(8 * start + bit, 32)
        shared[word] = shared.get(word, 0) | encode(name, values[column]) << shift
    return ((start + skipped) >> 4 | lbo // t << 16 | sbo // t << 32 | base_offset << 49
            | SWIZZLE_CODES[width] << 62)


def spread(name, packed, selector):
    """Returns the dense form of a sparse A, and each thread's metadata."""
    dense, codes = [], []
    for values in packed:
        dense.append([0] * 2 * len(values))
        codes.append([])
        for chunk in range(0, len(values), 1 if name == "tf32" else 2):
            kept = sorted(generator.sample(range(2), 1) if name == "tf32"
                          else generator.sample(range(4), 2))
            first, second = (2 * kept[0], 2 * kept[0] + 1) if name == "tf32" else kept
            codes[-1].append(first | second << 2)
            for index, position in enumerate(kept):
                dense[-1][2 * chunk + position] = values[chunk + index]
    metadata = []
    for thread in range(128):
        row, member = thread // 32 * 16 + thread % 32 // 4, thread % 4
        if BITS[name] == 8:
            mine = codes[row + member % 2 * 8][member // 2 * 8:][:8]
        elif member // 2 == selector:
            mine = codes[row][member % 2 * 4:][:4] + codes[row + 8][member % 2 * 4:][:4]
        else:
            mine = []
        metadata.append(sum(code << 4 * index for index, code in enumerate(mine)))
    return dense, metadata


def run(instruction, descriptors, shared, registers, result_count):
    """`registers` has each thread's r0, r1... Returns the first `result_count` of each."""
    count = len(registers[0])
    image = ",".join(str(shared.get(word, 0)) for word in range(max(shared) + 1))
    inputs = ",".join(str(word) for thread in registers for word in thread)
    loads = "".join(f"ld.global.b32 r{index}, [at+{4 * index}];" for index in range(count))
    stores = "".join(f"st.global.b32 [at+{4 * index}], r{index};" for index in range(result_count))
    with open(sys.argv[1], "w") as file:
        file.write(f""".version 8.8\n.target sm_90a\n.address_size 64
.global .u32 image[{SHARED_BYTES // 4}] = {{{image}}}, inputs[] = {{{inputs}}};
.extern .shared .align 1024 .b8 tiles[];
.visible .entry test(.param .u64 results) {{
    .reg .pred p; .reg .b32 t, i, word, r<{count}>; .reg .b64 at, base, a, b;
    mov.u32 t, %tid.x; mul.lo.u32 i, t, 4;
COPY: mov.u64 at, image; mad.wide.u32 at, i, 1, at; ld.global.u32 word, [at];
    mov.u64 base, tiles; mad.wide.u32 at, i, 1, base; st.shared.u32 [at], word;
    add.u32 i, i, 512; setp.lt.u32 p, i, {SHARED_BYTES}; @p bra COPY;
    fence.proxy.async; bar.sync 0;
    shr.u64 base, base, 4; add.u64 a, base, {descriptors[0]}; add.u64 b, base, {descriptors[1]};
    mov.u64 at, inputs; mad.wide.u32 at, t, {4 * count}, at; {loads}
    wgmma.fence.sync.aligned; {instruction};
    wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
    ld.param.u64 at, [results]; mad.wide.u32 at, t, {4 * result_count}, at; {stores}
}}""")
    if len(sys.argv) > 2:
        subprocess.run([sys.argv[2], "-O0", "-arch=sm_90a", sys.argv[1], "-o", sys.argv[1] + ".o"],
                       check=True, capture_output=True)
        return None
    output = subprocess.check_output(
        ["ptxsim", "--strict", "--races", "--kernel", "test", "--block", "128", "--shared",
         str(SHARED_BYTES), sys.argv[1], f"u32[{128 * result_count}]"], text=True)
    return list(map(int, output.split()[1:]))


def register_list(first, count):
    return "{" + ", ".join(f"r{index}" for index in range(first, first + count)) + "}"


def check(types, n, width, is_sparse, a_in_registers, transposes):
    d_type, a_type, b_type = types.split(".")[:3]
    packed_k, selector = 256 // BITS[a_type], generator.randrange(1 + (BITS[a_type] > 8))
    k = packed_k * (1 + is_sparse)
    a, b = random_matrix(a_type, 64, packed_k), random_matrix(b_type, n, k)
    c = random_matrix(d_type, 64, n)
    shared, registers = {}, fragments(d_type, c, 2)
    result_count = len(registers[0])
    descriptors = [place(shared, 0, a_type, a, width, transposes[0]),
                   place(shared, B_START, b_type, b, width, transposes[1])]
    operands = [register_list(0, result_count), "a", "b"]
    if a_in_registers:
        operands[1] = register_list(result_count, 4)
        registers = [d + mine for d, mine in zip(registers, fragments(a_type, a, packed_k // 8))]
    if is_sparse:
        operands += [f"r{len(registers[0])}", selector]
        a, metadata = spread(a_type, a, selector)
        registers = [others + [mine] for others, mine in zip(registers, metadata)]
    adds = int(generator.random() < 0.75)
    scales = [] if d_type == "s32" else generator.choices([1, -1], k=2)
    operands += [adds, *scales, *(transposes[a_in_registers:] if BITS[a_type] == 16 else [])]
    instruction = (f"wgmma.mma_async{'.sp' * is_sparse}.sync.aligned.m64n{n}k{k}.{types} "
                   + ", ".join(map(str, operands)))

    sign = scales[0] * scales[1] if scales else 1
    d = [[adds * c[row][column] + sign * sum(map(int.__mul__, a[row], b[column]))
          for column in range(n)] for row in range(64)]
    if "satfinite" in types:
        d = [[min(value, 2**31 - 1) for value in row] for row in d]
    results = run(instruction, descriptors, shared, registers, result_count)
    assert results in (None, sum(fragments(d_type, d, 2), [])), f"{instruction}, width {width}"


def main():
    for types, is_sparse in itertools.product(TYPES, (False, True)):
        if is_sparse and "b1" in types:
            continue
        # A sparse product's B has 64 bytes along K, which the 32-byte swizzle cannot hold.
        widths = generator.sample([1, 4, 8] if is_sparse else [1, 2, 4, 8], 2)
        for width, a_in_registers in zip(widths, (False, True)):
            check(types, generator.choice([8, 16, 24]), width, is_sparse, a_in_registers, [0, 0])
    for width, transposes in itertools.product(SWIZZLE_CODES, ([1, 0], [1, 1])):
        check("f32.f16.f16", 72, width, False, False, transposes)
    check("f32.bf16.bf16", 16, 4, True, False, [1, 1])
    check("f32.f16.f16", 256, 8, False, True, [0, 1])


if __name__ == "__main__":
    main()
