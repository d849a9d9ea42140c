"""What the math library's constants and polynomials approximate. generate.py turns them into C."""

from dataclasses import dataclass
from typing import Any, Callable

import mpmath as mp  # type: ignore

mp.mp.prec = 400

Number = Any  # mpmath has no type annotations.
Function = Callable[[Number], Number]


@dataclass(frozen=True)
class Fit:
    """A polynomial P for which function(t) is close to head(t) + t^len(head) * P(t)."""

    name: str
    meaning: str
    function: Function
    interval: tuple[Number, Number]
    terms: tuple[int, int]  # of P, for float and for double; 0 if that precision has no use for it
    head: tuple[Number, ...] = ()
    weight: str = "1 / f"  # of the error, in Sollya's language: relative unless stated


def over_root(odd: Function) -> Function:
    """An odd function as a series in t = x^2, without its factor x."""
    return lambda t: odd(mp.sqrt(t)) / mp.sqrt(t)


def of_root(even: Function) -> Function:
    return lambda t: even(mp.sqrt(t))


def erfcx(x: Number) -> Number:
    return mp.erfc(x) * mp.exp(x * x)


def erfcx_numerator(t: Number) -> Number:
    if t == 0.5:
        return 1
    x = 4 * (0.5 + t) / (0.5 - t)
    return erfcx(x) * (1 + mp.sqrt(mp.pi) * x)


def erfinv_by_depth(depth: Number) -> Number:
    """erfinv(x), where depth = -log(1 - x^2)."""
    complement = mp.exp(-depth) / (1 + mp.sqrt(-mp.expm1(-depth)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / complement), mp.sqrt(depth))


def erfinv_over_root(depth: Number) -> Number:
    return erfinv_by_depth(depth) / mp.sqrt(depth)


def stirling_rest(x: Number) -> Number:
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def of_inverse_root(function: Function) -> Function:
    return lambda t: function(1 / mp.sqrt(t))


BESSEL = {"j": mp.besselj, "y": mp.bessely}
BESSEL_ZERO = {"j": mp.besseljzero, "y": mp.besselyzero}

# (kind, order, which zero, the interval that is served from it, terms)
BESSEL_PIECES = [
    ("j", 0, 1, (1.5, 4), (9, 16)),
    ("j", 0, 2, (4, 7), (9, 16)),
    ("j", 0, 3, (7, 8), (7, 12)),
    ("j", 1, 1, (2.25, 5.5), (9, 16)),
    ("j", 1, 2, (5.5, 8), (9, 16)),
    ("y", 0, 1, (0.5, 1.5), (13, 28)),
    ("y", 0, 2, (2.5, 5.5), (10, 21)),
    ("y", 0, 3, (5.5, 8), (9, 16)),
    ("y", 1, 1, (1.375, 3.75), (12, 26)),
    ("y", 1, 2, (3.75, 7), (10, 20)),
    ("y", 1, 3, (7, 8), (7, 12)),
]


def bessel_piece(kind: str, order: int, index: int, interval: tuple[float, float],
                 terms: tuple[int, int]) -> Fit:
    zero = BESSEL_ZERO[kind](order, index)
    return Fit(f"{kind}{order}_near_zero_{index}", f"{kind}{order}(zero + t) / t",
               lambda t: BESSEL[kind](order, zero + t) / t,
               (interval[0] - zero, interval[1] - zero), terms)


def bessel_far(order: int) -> list[Fit]:
    def hankel(x: Number) -> Number:
        wave = mp.expj(x - (2 * order + 1) * mp.pi / 4)
        return (mp.besselj(order, x) + 1j * mp.bessely(order, x)) * mp.sqrt(x) / wave

    return [
        Fit(f"bessel_amplitude_{order}", "sqrt(x) times the modulus, t = 1/x^2",
            of_inverse_root(lambda x: abs(hankel(x))), (0, 1 / 64), (4, 12)),
        Fit(f"bessel_phase_{order}", "x times the phase's offset from its limit, t = 1/x^2",
            of_inverse_root(lambda x: x * mp.arg(hankel(x))), (0, 1 / 64), (4, 12)),
        Fit(f"i{order}_far", f"i{order}(x) sqrt(x) / exp(x), t = 1/x",
            lambda t: mp.besseli(order, 1 / t) / mp.sqrt(t) / mp.exp(1 / t), (0, 1 / 8), (6, 22)),
    ]


def y0_regular(x: Number) -> Number:
    return mp.bessely(0, x) - 2 / mp.pi * mp.log(x) * mp.besselj(0, x)


def y1_regular(x: Number) -> Number:
    return mp.bessely(1, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(1, x) - 1 / x)


log_series = over_root(lambda u: 2 * mp.atanh(u / 2))
ONE = (1,)

FITS = [
    Fit("exp_series", "expm1(t) / t", lambda t: mp.expm1(t) / t, (-0.347, 0.347), (5, 10), ONE),
    Fit("log1p_series", "log1p(t) / t", lambda t: mp.log1p(t) / t, (-0.293, 0.4143), (9, 0), ONE),
    Fit("log_series", "2 atanh(u/2) / u, t = u^2", log_series, (0, 0.1178), (0, 7), ONE),
    Fit("log_wide_series", "2 atanh(u/2) / u, t = u^2", log_series, (0, 0.1178), (3, 7),
        (1, mp.mpf(1) / 12)),

    Fit("sin_series", "sin(x) / x, t = x^2", over_root(mp.sin), (0, 0.625), (3, 6), ONE),
    Fit("cos_series", "cos(x), t = x^2", of_root(mp.cos), (0, 0.625), (4, 7), ONE),
    Fit("tan_series", "tan(x) / x, t = x^2", over_root(mp.tan), (0, 0.625), (6, 14), ONE),
    Fit("sinpi_series", "sinpi(x) / x, t = x^2", over_root(mp.sinpi), (0, 1 / 16), (3, 6),
        (+mp.pi,)),
    Fit("cospi_series", "cospi(x), t = x^2", of_root(mp.cospi), (0, 1 / 16), (4, 7), ONE),
    Fit("asin_series", "asin(x) / x, t = x^2", over_root(mp.asin), (0, 0.25), (5, 12), ONE),
    Fit("atan_series", "atan(x) / x, t = x^2", over_root(mp.atan), (0, 1), (9, 20), ONE),
    Fit("sinh_series", "sinh(x) / x, t = x^2", over_root(mp.sinh), (0, 1), (4, 7), ONE),
    Fit("tanh_series", "tanh(x) / x, t = x^2", over_root(mp.tanh), (0, 1), (7, 0), ONE),
    Fit("tanh_series", "tanh(x) / x, t = x^2", over_root(mp.tanh), (0, 0.5625), (0, 13), ONE),

    Fit("erf_series", "erf(x) / x - 1, t = x^2", lambda t: over_root(mp.erf)(t) - 1, (0, 1),
        (7, 12), weight="1"),
    Fit("erf_tail", "log2(erfc(x)), t = x - 1", lambda t: mp.log(mp.erfc(t + 1), 2), (0, 3),
        (7, 0), weight="erfc(x + 1)"),
    Fit("erf_tail", "log2(erfc(x)), t = x - 1", lambda t: mp.log(mp.erfc(t + 1), 2), (0, 5),
        (0, 17), weight="erfc(x + 1)"),
    Fit("rough_exp2", "2^t", lambda t: 2 ** t, (-0.5, 0.5), (0, 11)),
    Fit("erfcx_numerator", "erfcx(x) (1 + sqrt(pi) x) - 1, t = x / (x + 4) - 1/2",
        lambda t: erfcx_numerator(t) - 1, (-0.5, 0.5), (12, 24), weight="1"),
    Fit("erfinv_center", "erfinv(x) / x - 1, t = -log(1 - x^2)",
        lambda t: erfinv_by_depth(t) / mp.sqrt(-mp.expm1(-t)) - 1, (0, 4), (10, 21), weight="1"),
    Fit("erfinv_flank", "erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = sqrt(w) - 3",
        lambda t: erfinv_over_root((t + 3) ** 2) - 1, (-1, 1), (9, 22), weight="1"),
    Fit("erfinv_tail", "erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = w^(-1/4) - 11/32",
        lambda t: erfinv_over_root((t + 0.34375) ** -4) - 1, (-0.1525, 0.1563), (7, 26),
        weight="1"),

    Fit("lgamma_near_1", "lgamma(1 + t) / t", lambda t: mp.loggamma(1 + t) / t,
        (-0.3125, 0.3125), (10, 20)),
    Fit("lgamma_near_2", "lgamma(2 + t) / t", lambda t: mp.loggamma(2 + t) / t,
        (-0.6875, 1), (11, 23)),
    Fit("gamma_reciprocal", "1 / tgamma(1 + t)", lambda t: mp.rgamma(1 + t), (-0.5, 0.5),
        (8, 15), ONE),
    Fit("stirling_rest", "x times what Stirling's formula lacks, t = 1/x^2",
        of_inverse_root(stirling_rest), (0, 1 / 9), (4, 12)),

    Fit("j0_series", "j0(x), t = x^2", of_root(lambda x: mp.besselj(0, x)), (0, 2.25), (4, 8), ONE),
    Fit("j1_series", "j1(x) / x, t = x^2", over_root(lambda x: mp.besselj(1, x)), (0, 5.0625),
        (5, 9), (0.5,)),
    Fit("y0_series", "y0(x) - 2/pi log(x) j0(x), t = x^2", of_root(y0_regular), (0, 0.25), (4, 7),
        weight="1"),
    Fit("y1_series", "(y1(x) - 2/pi (log(x) j1(x) - 1/x)) / x, t = x^2", over_root(y1_regular),
        (0, 1.891), (5, 9), weight="1"),
    Fit("y0_near_2", "y0(2 + t)", lambda t: mp.bessely(0, 2 + t), (-0.5, 0.5), (8, 18)),
    Fit("i0_series", "i0(x), t = x^2", of_root(lambda x: mp.besseli(0, x)), (0, 64), (9, 15), ONE),
    Fit("i1_series", "i1(x) / x, t = x^2", over_root(lambda x: mp.besseli(1, x)), (0, 64), (9, 15),
        (0.5,)),
    *(bessel_piece(*piece) for piece in BESSEL_PIECES),
    *bessel_far(0),
    *bessel_far(1),
]

# name: (value, how many floating-point numbers carry it)
CONSTANTS = {
    "PI": (mp.pi, 2),
    "HALF_PI": (mp.pi / 2, 3),
    "TWO_OVER_PI": (2 / mp.pi, 1),
    "SQRT_PI": (mp.sqrt(mp.pi), 1),
    "SQRT_2": (mp.sqrt(2), 2),
    "LN_2": (mp.log(2), 2),
    "LN_10": (mp.log(10), 2),
    "LOG2_E": (1 / mp.log(2), 2),
    "LOG2_10": (mp.log(10, 2), 2),
    "LOG10_E": (1 / mp.log(10), 2),
    "LOG10_2": (mp.log10(2), 2),
    "TWELFTH": (mp.mpf(1) / 12, 2),
    "STIRLING_CONSTANT": ((mp.log(2 * mp.pi) - 1) / 2, 2),
    **{f"{kind.upper()}{order}_ZERO_{index}": (BESSEL_ZERO[kind](order, index), 2)
       for kind, order, index, _, _ in BESSEL_PIECES},
}
