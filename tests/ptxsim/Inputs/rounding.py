"""Checks every rounding mode and format against exact fractions, on seeded random operands."""

import math
import random
import sys
from fractions import Fraction

import cases

FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
REGISTERS = {16: "%h", 32: "%r", 64: "%d"}
MODES = ["rn", "rz", "rm", "rp"]
generator = random.Random(1)


def width(name):
    return 1 + sum(FORMATS[name])


def decode(name, bits):
    exponent_bits, fraction_bits = FORMATS[name]
    exponent, fraction = divmod(bits % 2**(width(name) - 1), 2**fraction_bits)
    scale = Fraction(2)**(max(exponent, 1) - 2**(exponent_bits - 1) + 1 - fraction_bits)
    return (fraction + (exponent > 0) * 2**fraction_bits) * scale * (-1)**(bits >> width(name) - 1)


def to_integer(value, mode):
    return {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}[mode](value)


def encode(name, value, mode):
    """Bisects the encodings, which are in the order of their magnitudes."""
    exponent_bits, fraction_bits = FORMATS[name]
    low, high = 0, (2**exponent_bits - 1) << fraction_bits
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if decode(name, middle) <= abs(value) else (low, middle)
    below, above = abs(value) - decode(name, low), decode(name, high) - abs(value)
    if mode == "rn":
        goes_up = above < below or (above == below and low % 2)
    else:
        goes_up = below and mode == ("rm" if value < 0 else "rp")
    return low + bool(goes_up) | (value < 0) << width(name) - 1


def random_float(name):
    exponent_bits, fraction_bits = FORMATS[name]
    top = 2**exponent_bits - 2
    exponent = generator.choice([0, 1, top, generator.randint(0, top)]
                                + [top // 2 + generator.randint(-12, 12)] * 6)
    dropped = generator.randint(0, fraction_bits)  # Short fractions make ties.
    fraction = generator.getrandbits(fraction_bits) >> dropped << dropped
    return (generator.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction or 1


def literal(name, bits):
    return {16: "0h%04x", 32: "0f%08x", 64: "0d%016x"}[width(name)] % bits


def square_root(value):
    """Close enough to round as the exact root does."""
    scaled = int(value * 4**1200)
    root = math.isqrt(scaled)
    return (root + Fraction(root * root != scaled, 2)) / 2**1200


OPERATIONS = {"add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b,
              "fma": lambda a, b, c: a * b + c, "div": lambda a, b: a / b, "rcp": lambda a: 1 / a,
              "sqrt": square_root}


def float_case(mnemonic, name, operands, value, mode):
    register = REGISTERS[width(name)]
    if value:
        yield f"{mnemonic} {register}, {operands}; => {register}={encode(name, value, mode)}"


def arithmetic(name, mode):
    for opcode, operation in OPERATIONS.items():
        if width(name) == 16 and (mode != "rn" or opcode in ("div", "rcp", "sqrt")):
            continue
        bits = [random_float(name) for _ in range(operation.__code__.co_argcount)]
        if opcode == "sqrt":
            bits[0] = bits[0] % 2**(width(name) - 1) or 1
        values = [decode(name, operand) for operand in bits]
        if all(values):
            operands = ", ".join(literal(name, operand) for operand in bits)
            yield from float_case(f"{opcode}.{mode}.{name}", name, operands, operation(*values),
                                  mode)


def conversions(name, mode):
    bits = random_float(name)
    value, operand = decode(name, bits), literal(name, bits)
    for other in FORMATS:
        if width(other) < width(name):
            yield from float_case(f"cvt.{mode}.{other}.{name}", other, operand, value, mode)
    for size in REGISTERS:
        for letter, least in (("u", 0), ("s", -2**(size - 1))):
            integer = min(max(to_integer(value, mode), least), least + 2**size - 1)
            register = REGISTERS[size]
            yield (f"cvt.{mode}i.{letter}{size}.{name} {register}, {operand};"
                   f" => {register}={integer}")
            integer = (generator.getrandbits(size) + least) >> generator.choice([0, 0, size // 2])
            yield from float_case(f"cvt.{mode}.{name}.{letter}{size}", name, integer,
                                  Fraction(integer), mode)


cases.check([case for _ in range(12) for name in FORMATS for mode in MODES
             for kind in (arithmetic, conversions) for case in kind(name, mode)], sys.argv[1])
