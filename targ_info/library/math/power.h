// x^y as exp(y log|x|), with the logarithm and the product in wide arithmetic.
#pragma once

#include "targ_info/library/math/exponential.h"
#include "targ_info/library/math/logarithm.h"

static inline Wide log_of_magnitude(real x) {
    Wide logarithm = wide_log(fabs(x));
    return (Wide){log_result(fabs(x), logarithm.high), logarithm.low};
}

real pow(real x, real y) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __powf(x, y);
#endif
    // Programs square with pow all the time, and then this is all that is left after inlining.
    if (y == 2)
        return multiply(x, x);
    if (y == 0 || x == 1)
        return 1;
    real power = wide_exp(wide_times(log_of_magnitude(x), y));
    if (!has_sign(x))
        return power;
    if (y != trunc(y))
        return is_nan(y) || (x != 0 && is_finite(x)) ? REAL_NAN : power;
    real half = multiply(y, REAL(0.5));
    return negated_if(half != trunc(half), x == -1 ? 1 : power);
}

// C++98's pow(real, int). A float does not hold every int.
real powi(real x, int exponent) {
    Wide y = ordered_sum((real)(exponent & ~0xff), (real)(exponent & 0xff));
    real power = wide_exp(wide_multiply(log_of_magnitude(x), y));
    return exponent == 0 ? 1 : negated_if(has_sign(x) && exponent & 1, power);
}
