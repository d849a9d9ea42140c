// Exponentials. With x = n log(2) + r and |r| at most log(2)/2, exp(x) is 2^n exp(r), and exp(r) is
// a polynomial. expf and exp10f take 2^f from the hardware instead.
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

// 2^(x factor), for a factor whose two parts are positive. The integer part stops at the normal
// exponents, and what is left over makes the result subnormal, zero or infinite.
static inline float exp2_of_product(float x, Wide factor) {
    const float biased_rounder = ROUNDER + EXPONENT_BIAS;
    float biased = fma(x, factor.high, biased_rounder);
    biased = fmin(fmax(biased, ROUNDER + 1), ROUNDER + 2 * EXPONENT_BIAS);
    float fraction = fma(x, factor.low, fma(x, factor.high, biased_rounder - biased));
    return __ptx_ex2_approx_ftz_f32(fraction) * from_bits(bits_of(biased) << EXPONENT_SHIFT);
}

float expf(float x) {
    return __nvopencc_fast_math() ? __expf(x) : exp2_of_product(x, WIDE(LOG2_E));
}

float exp2f(float x) {
    return __ptx_ex2_approx_f32(x);
}

float exp10f(float x) {
    return __nvopencc_fast_math() ? __exp10f(x) : exp2_of_product(x, WIDE(LOG2_10));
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
