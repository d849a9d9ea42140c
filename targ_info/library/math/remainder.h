// Exact remainders, by long division of the significands with nearly PRECISION bits to a digit.
#pragma once

#include "targ_info/library/math/representation.h"

// Few enough that a rounded reciprocal estimates a digit to within one.
#define DIGIT_BITS (PRECISION - 5)

typedef struct {
    real remainder;
    unsigned quotient; // the low bits
} Division;

// For a finite dividend that is not negative, and a positive divisor.
static Division long_division(real dividend, real divisor) {
    if (dividend < divisor)
        return (Division){dividend, 0};
    Scaled top = unpack(dividend), bottom = unpack(divisor);
    real inverse = reciprocal(bottom.significand), rest = top.significand;
    Word quotient = 0;
    int bits_left = top.exponent - bottom.exponent;
    do {
        int step = min(bits_left, DIGIT_BITS);
        rest *= power_of_two(step);
        Rounded digit = round_product(rest, inverse);
        rest = fma(-digit.value, bottom.significand, rest);
        quotient = (quotient << step) + (unsigned)digit.integer;
        bits_left -= step;
    } while (bits_left > 0);
    if (rest < 0) {
        rest += bottom.significand;
        quotient--;
    }
    int half = bottom.exponent >> 1;
    rest = multiply(rest * power_of_two(half), power_of_two(bottom.exponent - half));
    return (Division){rest, (unsigned)quotient};
}

static inline int has_remainder(real x, real y) {
    return is_finite(x) && fabs(y) > 0;
}

real fmod(real x, real y) {
    if (!has_remainder(x, y))
        return REAL_NAN;
    return copysign(long_division(fabs(x), fabs(y)).remainder, x);
}

real remquo(real x, real y, int *quotient) {
    if (!has_remainder(x, y)) {
        *quotient = 0;
        return REAL_NAN;
    }
    Division division = long_division(fabs(x), fabs(y));
    real twice = 2 * division.remainder;
    if (twice > fabs(y) || (twice == fabs(y) && division.quotient & 1)) {
        division.remainder -= fabs(y);
        division.quotient++;
    }
    int low_bits = (int)(division.quotient & 7);
    *quotient = has_sign(x) != has_sign(y) ? -low_bits : low_bits;
    return negated_if(has_sign(x), division.remainder);
}

real remainder(real x, real y) {
    int quotient;
    return remquo(x, y, &quotient);
}
