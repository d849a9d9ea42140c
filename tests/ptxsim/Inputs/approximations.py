"""With a seed, .approx results must stay within the manual's bounds and come close to them."""

import math
import random
import struct
import sys

import cases


def bits_of(value):
    return struct.unpack("I", struct.pack("f", value))[0]


def single(bits):
    return struct.unpack("f", struct.pack("I", bits))[0]


def unit(value):
    return 2.0**(math.frexp(value)[1] - 24)


# The function, and its bound for an exact result. ex2's counts from the rounded result.
FUNCTIONS = {
    "rcp.approx.f32 %r, ": (lambda x: 1 / x, unit),
    "div.full.f32 %r, 3.0, ": (lambda x: 3 / x, lambda y: 2 * unit(y)),
    "sqrt.approx.f32 %r, ": (math.sqrt, lambda y: y * 2**-23),
    "rsqrt.approx.f32 %r, ": (lambda x: x**-0.5, lambda y: y * 2**-22.9),
    "sin.approx.f32 %r, ": (math.sin, lambda y: 2**-20.5),
    "cos.approx.f32 %r, ": (math.cos, lambda y: 2**-20.5),
    "lg2.approx.f32 %r, ": (math.log2, lambda y: max(abs(y), 1) * 2**-22),
    "ex2.approx.f32 %r, ": (lambda x: single(bits_of(2**x)), lambda y: 2 * unit(y)),
    "tanh.approx.f32 %r, ": (math.tanh, lambda y: y * 2**-11),
}

generator = random.Random(1)
for start, (function, bound) in FUNCTIONS.items():
    inputs = [single(bits_of(generator.uniform(0.01, 6))) for _ in range(200)]
    program = [(f"{start}0f{bits_of(x):08x};", ["%r"]) for x in inputs]
    plain, seeded, again, other = (cases.run(program, sys.argv[1], options) for options in (
        [], ["--approx", "1"], ["--approx", "1"], ["--approx", "2"]))
    assert plain == [[bits_of(function(x))] for x in inputs], start
    assert seeded == again != other, start
    errors = [(single(bits) - function(x)) / bound(function(x))
              for x, [bits] in zip(inputs, seeded)]
    assert -1 <= min(errors) < -0.8 and 0.8 < max(errors) <= 1, (start, min(errors), max(errors))

# Below a power of two the floats are closer, and two units are still two floats.
powers = cases.run([(f"ex2.approx.f32 %r, {n}.0;", ["%r"]) for n in range(1, 60)], sys.argv[1],
                   ["--approx", "1"])
steps = {bits - bits_of(2.0**n) for n, [bits] in enumerate(powers, 1)}
assert min(steps) == -2 and max(steps) == 2, steps
