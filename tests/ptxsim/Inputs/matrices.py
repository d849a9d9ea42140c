"""Checks the matrix instructions on seeded matrices, with the manual's fragment layouts."""

import random
import struct
import subprocess
import sys

generator = random.Random(1)
BITS = {"f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "f64": 64, "s32": 32, "s8": 8, "s4": 4}


def encode(name, value):
    if name[0] == "s":
        return value % 2**BITS[name]
    bits = int.from_bytes(struct.pack({"f16": "e", "f64": "d"}.get(name, "f"), value), "little")
    return bits >> 16 if name == "bf16" else bits


def words(name, values):
    packed = sum(encode(name, value) << BITS[name] * index for index, value in enumerate(values))
    return [packed >> shift & 0xffffffff for shift in range(0, BITS[name] * len(values), 32)]


def run(body, inputs, result_count):
    """The body has the inputs' addresses in %in0..., and that of the result in %out."""
    names = [f"in{index}" for index in range(len(inputs))] + ["out"]
    with open(sys.argv[1], "w") as file:
        file.write(".version 9.0\n.target sm_90\n.address_size 64\n.visible .entry test("
                   + ", ".join(f".param .u64 {name}" for name in names) + ") {\n"
                   + "".join(f".reg .b64 %{name}; ld.param.u64 %{name}, [{name}];\n"
                             for name in names)
                   + f".reg .b32 %t; .reg .b64 %at; mov.u32 %t, %tid.x;\n{body}\nret;\n}}\n")
    if len(sys.argv) > 2:
        subprocess.run([sys.argv[2], "-arch=sm_90", sys.argv[1], "-o", sys.argv[1] + ".o"],
                       check=True)
    arrays = [f"u32[{len(values)}]=" + ",".join(map(str, values)) for values in inputs]
    output = subprocess.check_output(["ptxsim", "--kernel", "test", "--block", "32", sys.argv[1],
                                      *arrays, f"u32[{result_count}]"], text=True)
    return list(map(int, output.splitlines()[-1].split()[1:]))


def random_matrix(rows, columns):
    return [[generator.randint(-8, 7) for _ in range(columns)] for _ in range(rows)]


def random_product(m, n, k):
    a, b, c = random_matrix(m, k), random_matrix(k, n), random_matrix(m, n)
    return a, b, c, [[c[row][column] + sum(a[row][i] * b[i][column] for i in range(k))
                      for column in range(n)] for row in range(m)]


def registers(letter, name, count):
    declaration = f".reg .b{max(BITS[name], 32)} {letter}<{count}>;\n"
    return declaration, "{" + ", ".join(f"{letter}{index}" for index in range(count)) + "}"


def per_lane(access, base, letter, size, count):
    template = {"ld": "ld.b{0} {1}, {2};\n", "st": "st.b{0} {2}, {1};\n"}[access]
    return f"mad.wide.u32 %at, %t, {size * count}, {base};\n" + "".join(
        template.format(8 * size, f"{letter}{index}", f"[%at+{size * index}]")
        for index in range(count))


def accumulator(group, thread, i):
    return group + 8 * (i // 2), thread * 2 + i % 2


# Shape, types, then the row and column of element i of A and of B, by group and thread in group.
MMA_CASES = [
    ((16, 8, 16), "f32", "f16",
     lambda g, t, i: (g + 8 * (i // 2 % 2), t * 2 + i % 2 + 8 * (i // 4)),
     lambda g, t, i: (t * 2 + i % 2 + 8 * (i // 2), g)),
    ((16, 8, 8), "f16", "f16", accumulator, lambda g, t, i: (t * 2 + i, g)),
    ((16, 8, 8), "f32", "bf16", accumulator, lambda g, t, i: (t * 2 + i, g)),
    ((16, 8, 8), "f32", "tf32", lambda g, t, i: (g + 8 * (i % 2), t + 4 * (i // 2)),
     lambda g, t, i: (t + 4 * i, g)),
    ((16, 8, 32), "s32", "s8",
     lambda g, t, i: (g + 8 * (i // 4 % 2), t * 4 + i % 4 + 16 * (i // 8)),
     lambda g, t, i: (t * 4 + i % 4 + 16 * (i // 4), g)),
    ((8, 8, 32), "s32", "s4", lambda g, t, i: (g, t * 8 + i), lambda g, t, i: (t * 8 + i, g)),
    ((8, 8, 4), "f64", "f64", lambda g, t, i: (g, t), lambda g, t, i: (t, g)),
]


def check_fragments(mnemonic, names, fragments):
    """The names and fragments are those of A, B, C and D. A fragment lists each lane's values."""
    packed = [words(name, values) for name, values in zip(names, fragments)]
    body, lists = "", []
    for index, (letter, name) in enumerate(zip("abcd", names)):
        size = max(BITS[name], 32) // 8
        count = len(packed[index]) * 4 // size // 32
        declaration, operand = registers(letter, name, count)
        lists.append(operand)
        body += declaration + (per_lane("ld", f"%in{index}", letter, size, count) * (index < 3))
    body += f"{mnemonic} {lists[3]}, {', '.join(lists[:3])};\n" + per_lane("st", "%out", "d", size,
                                                                           count)
    assert run(body, packed[:3], len(packed[3])) == packed[3], mnemonic


def check_mma(shape, wide, narrow, place_a, place_b):
    places = place_a, place_b, accumulator, accumulator
    fragments = [[matrix[row][column] for lane in range(32)
                  for i in range(len(matrix) * len(matrix[0]) // 32)
                  for row, column in [place(lane // 4, lane % 4, i)]]
                 for matrix, place in zip(random_product(*shape), places)]
    check_fragments("mma.sync.aligned.m%dn%dk%d.row.col" % shape
                    + f".{wide}.{narrow}.{narrow}.{wide}", [narrow, narrow, wide, wide], fragments)


def check_quarters():
    products = [random_product(8, 8, 4) for _ in range(4)]

    def wide(lane, i):
        return lane // 16 * 4 + lane % 2 + (i & 2), (i & 4) + (lane & 2) + i % 2

    places = (lambda lane, i: (lane // 16 * 4 + i, lane % 4),
              lambda lane, i: (i, lane // 16 * 4 + lane % 4),
              lambda lane, i: (lane // 16 * 4 + lane % 4, i), wide)
    fragments = [[products[lane // 4 % 4][role][row][column] for lane in range(32)
                  for i in range(4 if role < 2 else 8) for row, column in [place(lane, i)]]
                 for role, place in enumerate(places)]
    check_fragments("mma.sync.aligned.m8n8k4.col.col.f32.f16.f16.f16",
                    ["f16", "f16", "f16", "f32"], fragments)


def check_wmma(shape, wide, narrow, counts):
    a, b, c, d = random_product(*shape)
    size = "m%dn%dk%d" % shape
    declarations, lists = zip(*map(registers, "abc", (narrow, narrow, wide), counts))
    types = f"{wide}.{wide}" if narrow == "f16" else f"{wide}.{narrow}.{narrow}.{wide}"
    body = "".join(declarations) + f"""
        wmma.load.a.sync.aligned.row.{size}.{narrow} {lists[0]}, [%in0], {2 * shape[2]};
        wmma.load.b.sync.aligned.col.{size}.global.{narrow} {lists[1]}, [%in1];
        wmma.load.c.sync.aligned.row.{size}.{wide} {lists[2]}, [%in2];
        wmma.mma.sync.aligned.row.col.{size}.{types} {lists[2]}, {", ".join(lists)};
        wmma.store.d.sync.aligned.col.{size}.{wide} [%out], {lists[2]};"""
    inputs = [words(narrow, [value for row in a for value in row + [1] * shape[2]]),
              words(narrow, sum(zip(*b), ())), words(wide, sum(c, []))]
    expected = words(wide, sum(zip(*d), ()))
    assert run(body, inputs, len(expected)) == expected, (size, narrow)


def check_tiles():
    """Lane l's registers go to rows of shared memory, and come back from the rows in reverse."""
    body = (".shared .align 16 .b8 rows[256]; .reg .b32 a<2>, row;\n"
            + per_lane("ld", "%in0", "a", 4, 2) + """
        and.b32 row, %t, 15; .reg .b32 base; mov.u32 base, rows;
        mad.lo.u32 row, row, 16, base; stmatrix.sync.aligned.m8n8.x2.shared.b16 [row], {a0, a1};
        xor.b32 row, %t, 8; and.b32 row, row, 15; mad.lo.u32 row, row, 16, base;
        ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {a0, a1}, [row];
        movmatrix.sync.aligned.m8n8.trans.b16 a1, a1;\n"""
            + per_lane("st", "%out", "a", 4, 2))

    def fragment(*tiles):
        return words("f16", [tile[lane // 4][lane % 4 * 2 + i] for lane in range(32)
                             for tile in tiles for i in range(2)])

    first, second = random_matrix(8, 8), random_matrix(8, 8)
    assert run(body, [fragment(first, second)], 64) == fragment(list(zip(*second)), first)


for case in MMA_CASES:
    check_mma(*case)
check_quarters()
check_wmma((16, 16, 16), "f32", "f16", (8, 8, 8))
check_wmma((8, 32, 16), "f16", "f16", (8, 8, 4))
check_wmma((32, 8, 16), "f32", "bf16", (8, 2, 8))
check_wmma((16, 16, 8), "f32", "tf32", (4, 4, 8))
check_wmma((8, 32, 16), "s32", "s8", (1, 4, 8))
check_wmma((8, 8, 32), "s32", "s4", (1, 1, 2))
check_wmma((8, 8, 4), "f64", "f64", (1, 1, 2))
check_tiles()
