// Functions of a number's sign, exponent and bits. All are exact.
#pragma once

#include "targ_info/library/math/real.h"

#define INT_LARGEST 0x7fffffff

// An exponent beyond which every finite number overflows or underflows.
#define EXPONENT_REACH (2 * EXPONENT_BIAS + 2 * PRECISION)

static inline int has_exponent(real x) {
    return x != 0 && is_finite(x);
}

int __isnan(real x) {
    return is_nan(x);
}

int __isinf(real x) {
    return is_infinite(x);
}

int __finite(real x) {
    return is_finite(x);
}

int __signbit(real x) {
    return has_sign(x);
}

real nan(const char *tag) {
    (void)tag;
    return REAL_NAN;
}

real frexp(real x, int *exponent) {
    Scaled parts = unpack(x);
    *exponent = has_exponent(x) ? parts.exponent + 1 : 0;
    return has_exponent(x) ? shift_exponent(parts.significand, -1) : x;
}

real ldexp(real x, int exponent) {
    if (exponent > -EXPONENT_BIAS && exponent <= EXPONENT_BIAS)
        return multiply(x, power_of_two(exponent));
    if (!has_exponent(x))
        return x;
    Scaled parts = unpack(x);
    int sum = parts.exponent + max(min(exponent, EXPONENT_REACH), -EXPONENT_REACH);
    parts.exponent = max(min(sum, EXPONENT_BIAS + 1), -EXPONENT_BIAS - PRECISION);
    return unscaled(parts);
}

real scalbn(real x, int exponent) {
    return ldexp(x, exponent);
}

real scalbln(real x, long exponent) {
    long capped = exponent > EXPONENT_REACH ? EXPONENT_REACH : exponent;
    return ldexp(x, capped < -EXPONENT_REACH ? -EXPONENT_REACH : (int)capped);
}

int ilogb(real x) {
    if (has_exponent(x))
        return unpack(x).exponent;
    return is_infinite(x) ? INT_LARGEST : -INT_LARGEST - 1;
}

real logb(real x) {
    if (has_exponent(x))
        return (real)unpack(x).exponent;
    return x == 0 ? -REAL_INFINITY : fabs(x);
}

real nextafter(real x, real toward) {
    if (is_nan(x) || is_nan(toward))
        return x + toward;
    if (x == toward)
        return toward;
    if (x == 0)
        return copysign(IS_FLOAT && __nvopencc_ftz() ? SMALLEST_NORMAL : from_bits(1), toward);
    return from_bits((x < toward) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}
