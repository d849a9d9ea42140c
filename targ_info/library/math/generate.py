"""Writes generated/float.h and generated/double.h from fits.py. Run it as `make math-coefficients`.

Sollya knows few special functions, so mpmath first replaces each function by an interpolant of much
higher degree. Sollya then finds the minimax polynomial and floating-point coefficients close to it.
"""

import functools
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

import mpmath as mp  # type: ignore

from fits import CONSTANTS, FITS, Fit, Number

EXTRA_INTERPOLATION_TERMS = 24


@dataclass(frozen=True)
class Precision:
    name: str
    column: int  # in Fit.terms
    digits: int
    suffix: str
    word_bits: int
    reduction_words: int


PRECISIONS = [Precision("float", 0, 24, "f", 32, 8), Precision("double", 1, 53, "", 64, 20)]


def horner(ascending: Iterable[Number]) -> str:
    opened = "".join(f"{mp.nstr(mp.mpf(term), 110)} + x * (" for term in ascending)
    return opened + "0" + ")" * opened.count("(")


def sollya_script(fit: Fit, precision: Precision) -> str:
    first, terms = len(fit.head), fit.terms[precision.column]
    # An even count keeps the nodes off the middle, where many of the functions divide by zero.
    nodes = (first + terms + EXTRA_INTERPOLATION_TERMS) // 2 * 2
    interpolant = mp.chebyfit(functools.cache(fit.function), fit.interval, nodes)[::-1]
    formats = ", ".join([str(precision.digits)] * terms)
    # P's error counts t^first times, but Remez's algorithm needs a weight that is nowhere zero.
    return f"""
        prec = 256!; verbosity = 0!; display = hexadecimal!;
        f = {horner(interpolant)};
        rest = {horner(interpolant[first:])};
        span = [{float(fit.interval[0])}; {float(fit.interval[1])}];
        weight = ({fit.weight}) * (x^2 + (sup(span) / 16)^2)^({first} / 2);
        best = remez(rest * weight, {terms - 1}, span, weight, 1e-2);
        p = fpminimax(rest, {terms - 1}, [|{formats}|], span, absolute, floating, 0, best);
        print(double(dirtyinfnorm((rest - p) * x^{first} * ({fit.weight}), span)));
        for k from 0 to {terms - 1} do print(coeff(p, k));
        quit;"""


def run_sollya(script: str) -> list[float]:
    done = subprocess.run(["sollya"], input=script, text=True, capture_output=True, check=True)
    return [float.fromhex(word) for word in done.stdout.split()]


def literal(value: float, precision: Precision) -> str:
    digits, exponent = value.hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{precision.suffix}"


def polynomial(fit: Fit, precision: Precision) -> list[str]:
    error, *coefficients = run_sollya(sollya_script(fit, precision))
    leading, *others = (literal(value, precision) for value in reversed(coefficients))
    omitted = f", from its t^{len(fit.head)} term on" if fit.head else ""
    low, high = (mp.nstr(mp.mpf(end), 4) for end in fit.interval)
    return [
        f"// {fit.meaning}{omitted}.",
        f"// Error 2^{float(mp.log(error, 2)):.1f} for t in [{low}, {high}].",
        f"static inline real {fit.name}(real t) {{",
        f"    real sum = {leading};",
        *(f"    sum = fma(sum, t, {value});" for value in others),
        "    return sum;",
        "}",
        "",
    ]


def constant(name: str, value: Number, parts: int, precision: Precision) -> list[str]:
    lines = []
    for ending in ["", "_LOW", "_LOWEST"][:parts]:
        part = mp.fadd(value, 0, prec=precision.digits)
        lines.append(f"#define {name}{ending} ({literal(float(part), precision)})")
        value -= part
    return lines


def reduction_table(precision: Precision) -> list[str]:
    bits, count = precision.word_bits, precision.reduction_words
    with mp.workprec(2 * bits * count):
        fraction = int(mp.ldexp(2 / mp.pi, bits * (count - 1)))
    words = (fraction >> bits * index & (1 << bits) - 1 for index in reversed(range(count)))
    return ["// 2/pi in binary, from its integer part on.",
            "static const Word two_over_pi_words[] = {",
            *(f"    {word:#0{bits // 4 + 2}x}," for word in words), "};", ""]


def header(precision: Precision) -> str:
    lines = ["// Written by generate.py from fits.py: change those, not this.", "#pragma once", ""]
    for name, (value, parts) in CONSTANTS.items():
        lines += constant(name, value, parts, precision)
    lines += ["", *reduction_table(precision)]
    for fit in FITS:
        if fit.terms[precision.column]:
            lines += polynomial(fit, precision)
    return "\n".join(lines)


def main() -> None:
    for precision in PRECISIONS:
        path = Path(__file__).parent / "generated" / f"{precision.name}.h"
        path.write_text(header(precision))
        subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
