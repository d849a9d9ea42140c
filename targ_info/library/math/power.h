// x^y as exp(y log|x|), with the logarithm and the product in wide arithmetic.
#pragma once

#include "targ_info/library/math/exponential.h"
#include "targ_info/library/math/logarithm.h"

static inline Wide log_of_magnitude(real x) {
    Wide logarithm = wide_log(fabs(x));
    return (Wide){log_result(fabs(x), logarithm.high), logarithm.low};
}

static inline int is_odd(real y) {
    return fabs(fma(trunc(y * REAL(0.5)), -2, y)) == 1;
}

real pow(real x, real y) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __powf(x, y);
#endif
    real power = wide_exp(wide_times(log_of_magnitude(x), y));
    if ((y == 0) | (fabs(x) == 1))
        power = 1;
    power = negated_if(has_sign(x) & is_odd(y), power);
    if ((x < 0) & is_finite(x) & (y != trunc(y)))
        power = REAL_NAN;
    // Programs square with pow all the time, and then this is all that is left after inlining.
    return y == 2 ? multiply(x, x) : power;
}

// C++98's pow(real, int), which clang's headers still use. A float does not hold every int.
real powi(real x, int exponent) {
    Wide y = ordered_sum((real)(exponent & ~0xff), (real)(exponent & 0xff));
    real power = wide_exp(wide_multiply(log_of_magnitude(x), y));
    power = exponent == 0 ? 1 : negated_if(has_sign(x) && exponent & 1, power);
    return exponent == 2 ? multiply(x, x) : power;
}
