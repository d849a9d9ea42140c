// Logarithms. With x = 2^e (1 + f) and 1 + f between sqrt(1/2) and sqrt(2), log(x) is
// e log(2) + log(1 + f). Float has a polynomial in f for the second term. Double, and both
// precisions when they need a wide result, use the shorter series of 2 atanh(f / (2 + f)).
#pragma once

#include "targ_info/library/math/wide.h"

typedef struct {
    real exponent, fraction;
} LogArgument;

// For a positive, normal x.
static inline LogArgument split_normal(real x) {
    unsigned from_lowest = top_bits(x) - top_bits(SQRT_2 * REAL(0.5));
    int exponent = (int)from_lowest >> EXPONENT_SHIFT;
    return (LogArgument){(real)exponent, shift_exponent(x, -exponent) - 1};
}

static inline real without_subnormals(real x) {
    return x < SMALLEST_NORMAL ? x * TWO_TO_PRECISION : x;
}

static inline LogArgument split_for_log(real x) {
    LogArgument parts = split_normal(without_subnormals(x));
    if (x < SMALLEST_NORMAL)
        parts.exponent -= PRECISION;
    return parts;
}

// `usual` for a positive, finite x; otherwise what a logarithm of any base gives.
static inline real log_result(real x, real usual) {
    real normal = without_subnormals(x);
    if (top_bits(normal) - top_bits(SMALLEST_NORMAL) < (2u * EXPONENT_BIAS << EXPONENT_SHIFT))
        return usual;
#if IS_FLOAT
    return __ptx_lg2_approx_ftz_f32(normal);
#else
    return x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x;
#endif
}

// u = 2f / (2 + f), for which log(1 + f) = u + u^3/12 + u^5/80 + ...
static inline Wide atanh_argument(real f) {
    real divisor = fma(f, REAL(0.5), 1), inverse = reciprocal(divisor);
    // After one more step no bit depends on the hardware's estimate, so a constant can be folded.
    inverse = IS_FLOAT ? fma(inverse, fma(-divisor, inverse, 1), inverse) : inverse;
    real u = multiply(f, inverse);
    return (Wide){u, fma(REAL(-0.5) * u, f, f - u) * inverse};
}

// log(1 + f) as a leading term and the rest, together a few bits better than a real.
static inline Wide log_terms(real f) {
#if IS_FLOAT
    return (Wide){f, f * (f * log1p_series(f))};
#else
    Wide u = atanh_argument(f);
    real square = u.high * u.high;
    return (Wide){u.high, fma(u.high * square, log_series(square), u.low)};
#endif
}

static inline real natural_log(real exponent, Wide terms) {
    return fma(exponent, LN_2, terms.high + fma(exponent, LN_2_LOW, terms.low));
}

// For a positive, finite x.
static inline real finite_log(real x) {
    LogArgument parts = split_for_log(x);
    return natural_log(parts.exponent, log_terms(parts.fraction));
}

// For a positive, finite x, with about eleven bits more than a real: what pow's exponent uses up.
static inline Wide wide_log(real x) {
    LogArgument parts = split_for_log(x);
    Wide u = atanh_argument(parts.fraction);
    Wide square = exact_product(u.high, u.high);
    Wide series = ordered_sum(TWELFTH, fma(square.high, log_wide_series(square.high), TWELFTH_LOW));
    Wide rest = wide_multiply(wide_times(square, u.high), series);
    // The series' derivative, 1 + u^2/4 + u^4/16, carries u's low part.
    real slope = square.high * BY_PRECISION(0.25f, fma(square.high, 1.0 / 16, 0.25));
    Wide sum = wide_add((Wide){u.high, fma(u.low, slope, u.low)}, rest);
    return wide_add(wide_times(WIDE(LN_2), parts.exponent), sum);
}

real log(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __logf(x);
#endif
    return log_result(x, finite_log(x));
}

// `extra` + the sum of `terms` times `factor`.
static inline real change_base(Wide terms, Wide factor, real extra) {
    real small = fma(terms.low, factor.high, fma(terms.high, factor.low, extra));
    return fma(terms.high, factor.high, small);
}

real log2(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __log2f(x);
#endif
    LogArgument parts = split_for_log(x);
    return log_result(x, parts.exponent + change_base(log_terms(parts.fraction), WIDE(LOG2_E), 0));
}

real log10(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __log10f(x);
#endif
    LogArgument parts = split_for_log(x);
    real rest = change_base(log_terms(parts.fraction), WIDE(LOG10_E), parts.exponent * LOG10_2_LOW);
    return log_result(x, fma(parts.exponent, LOG10_2, rest));
}

// For a finite x above -1.
static inline real finite_log1p(real x) {
    Wide sum = ordered_sum(1, x);
    LogArgument parts = split_normal(sum.high);
    int is_reduced = parts.exponent == 0;
    Wide terms = log_terms(is_reduced ? x : parts.fraction);
    terms.low = fma(is_reduced ? 0 : sum.low, rough_reciprocal(sum.high), terms.low);
    return natural_log(parts.exponent, terms);
}

real log1p(real x) {
    // Below this the result is x, and halving x could lose a subnormal's last bit.
    if (fabs(x) < REAL(0x1p-60))
        return x;
    return log_result(add(1, x), finite_log1p(x));
}
