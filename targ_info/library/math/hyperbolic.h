// Hyperbolic functions from exp, with a polynomial near zero where that would cancel, and their
// inverses from log1p.
#pragma once

#include "targ_info/library/math/exponential.h"
#include "targ_info/library/math/logarithm.h"
#include "targ_info/library/math/roots.h"

// (exp|x| + sign exp(-|x|)) / 2, which is still finite just after exp|x| has overflowed.
static inline real mean_of_exponentials(real x, real sign) {
    Scaled rising = exp_scaled(fabs(x));
    real falling_scale = sign * power_of_two(-1 - min(rising.exponent, 2 * PRECISION));
    rising.exponent--;
    real mean = fma(reciprocal(rising.significand), falling_scale, unscaled(rising));
    return fabs(x) < EXP_LIMIT ? mean : fabs(x) * REAL_INFINITY;
}

real cosh(real x) {
    return mean_of_exponentials(x, 1);
}

real sinh(real x) {
    real square = x * x;
    if (fabs(x) < 1)
        return fma(x * square, sinh_series(square), x);
    return copysign(mean_of_exponentials(x, -1), x);
}

static inline real small_tanh(real x) {
    real square = x * x;
    return fma(x * square, tanh_series(square), x);
}

// tanh(x), given exp(2x).
static inline real tanh_from_exp(real power) {
    return fma(reciprocal(power + 1), -2, 1);
}

#if IS_FLOAT

float tanhf(float x) {
    if (__nvopencc_fast_math() && __nvopencc_architecture() >= 75)
        return __ptx_tanh_approx_f32(x);
    // Both formulas are too short to be worth a branch.
    float near = small_tanh(x);
    float far = tanh_from_exp(__ptx_ex2_approx_ftz_f32(fabs(x) * (2 * LOG2_E)));
    return copysign(fabs(x) < 1 ? near : far, x);
}

#else

double tanh(double x) {
    if (!(fabs(x) >= 0.75))
        return copysign(small_tanh(x), x);
    Scaled power = exp_scaled(2 * roughly_capped(fabs(x), 32));
    return copysign(tanh_from_exp(shift_exponent(power.significand, power.exponent)), x);
}

#endif

// asinh or acosh of x, given exp of it less 1. Once x^2 swamps 1, both are log(2x).
static inline real area_from_excess(real x, real excess) {
    int is_large = x > TWO_TO_PRECISION;
    return log1p(is_large ? x : excess) + (is_large ? LN_2 : 0);
}

real asinh(real x) {
    real excess = fma(x, divide(x, 1 + moderate_sqrt(fma(x, x, 1))), fabs(x));
    return copysign(area_from_excess(fabs(x), excess), x);
}

real acosh(real x) {
    real above_one = subtract(x, 1);
    return x < 1 ? REAL_NAN : area_from_excess(x, above_one + moderate_sqrt(fma(x, x, -1)));
}

// exp(2 atanh(x)) - 1 = 2x + 2x^2 / (1 - x).
real atanh(real x) {
    real magnitude = fabs(x), twice = 2 * magnitude;
    if (!(magnitude < 1))
        return magnitude == 1 ? x * REAL_INFINITY : REAL_NAN;
    real excess = fma(twice, divide(magnitude, 1 - magnitude), twice);
    return copysign(REAL(0.5) * log1p(excess), x);
}
