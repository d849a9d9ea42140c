// Exponentials. With x = n log(2) + r and |r| at most log(2)/2, exp(x) is 2^n exp(r), and exp(r) is
// a polynomial. Only exp2f is the hardware's ex2.approx, which may alone use up a bound of 2 ulps.
#pragma once

#include "targ_info/library/math/wide.h"

// Well past overflow and underflow, yet within what `unscaled` takes.
#define EXP_LIMIT BY_PRECISION(128, 800)

// exp(x) = 2^exponent (1 + excess).
typedef struct {
    Wide excess;
    int exponent;
} ExpParts;

static inline ExpParts exp_parts(Wide x) {
    Rounded n = round_product(x.high, LOG2_E);
    Wide r = ordered_sum(fma(n.value, -LN_2, x.high), fma(n.value, -LN_2_LOW, x.low));
    return (ExpParts){{r.high, fma(r.high * r.high, exp_series(r.high), r.low)}, n.integer};
}

static inline Scaled wide_exp_scaled(Wide x) {
    ExpParts parts = exp_parts(x);
    return (Scaled){1 + narrow(parts.excess), parts.exponent};
}

static inline Scaled exp_scaled(real x) {
    Rounded n = round_product(x, LOG2_E);
    real r = fma(n.value, -LN_2_LOW, fma(n.value, -LN_2, x));
    return (Scaled){fma(fma(exp_series(r), r, 1), r, 1), n.integer};
}

// The value of `power`, which stands for exp(x) wherever x is within EXP_LIMIT.
static inline real exp_result(real x, Scaled power) {
    real beyond = x < 0 ? 0 : x * REAL_INFINITY;
    return fabs(x) < EXP_LIMIT ? unscaled(power) : beyond;
}

static inline real wide_exp(Wide x) {
    return exp_result(x.high, wide_exp_scaled(x));
}

#if IS_FLOAT

// exp(x) is 2^n exp(r), with `sum` holding n as the sum of two biased exponents. Each half is
// normal, so the result rounds once, also to a subnormal or to infinity.
#define TWO_BIASES (ROUNDER + 2 * EXPONENT_BIAS)

static inline float scaled_exp(float sum, float r) {
    const Word exponent_field = 0x7f800000;
    Word half = bits_of(sum) << (EXPONENT_SHIFT - 1) & exponent_field;
    Word rest = (bits_of(sum) << EXPONENT_SHIFT) - half;
    return multiply(multiply(fma(fma(exp_series(r), r, 1), r, 1), from_bits(half)),
                    from_bits(rest));
}

// Where n stops, r grows instead, and the result overflows.
static inline float exponent_sum(float x, float factor) {
    return fmin(fma(x, factor, TWO_BIASES), TWO_BIASES + 2 * EXPONENT_BIAS);
}

// Unlike fmax, it keeps a NaN.
static inline float at_least(float x, float limit) {
    return x < limit ? limit : x;
}

float expf(float x) {
    if (__nvopencc_fast_math())
        return __expf(x);
    x = at_least(x, -EXP_LIMIT);
    float sum = exponent_sum(x, LOG2_E), minus_n = TWO_BIASES - sum;
    return scaled_exp(sum, fma(minus_n, LN_2_LOW, fma(minus_n, LN_2, x)));
}

float exp2f(float x) {
    return __ptx_ex2_approx_f32(x);
}

float exp10f(float x) {
    if (__nvopencc_fast_math())
        return __exp10f(x);
    x = at_least(x, -0.5f * EXP_LIMIT);
    float sum = exponent_sum(x, LOG2_10);
    return scaled_exp(sum, LN_2 * fma(x, LOG2_10_LOW, fma(x, LOG2_10, TWO_BIASES - sum)));
}

#else

double exp(double x) {
    return exp_result(x, exp_scaled(x));
}

double exp2(double x) {
    return wide_exp(wide_times(WIDE(LN_2), x));
}

double exp10(double x) {
    return wide_exp(wide_times(WIDE(LN_10), x));
}

#endif

// 2^n ((1 - 2^-n) + excess), which cancels nothing that was rounded.
real expm1(real x) {
    if (!(x < EXP_LIMIT))
        return x * REAL_INFINITY;
    if (x == 0)
        return x;
    ExpParts parts = exp_parts((Wide){fmax(x, -PRECISION), 0});
    real offset = 1 - power_of_two(-min(parts.exponent, 2 * PRECISION));
    Wide sum = ordered_sum(offset, parts.excess.high);
    return unscaled((Scaled){sum.high + (sum.low + parts.excess.low), parts.exponent});
}
