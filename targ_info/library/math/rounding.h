// Rounding to integers, and the other operations that round at most once.
#pragma once

#include "targ_info/library/math/real.h"

// Rounding the sum toward zero keeps the number just below one half from reaching 1.
real round(real x) {
    return trunc(add_toward_zero(x, copysign(REAL(0.5), x)));
}

long long llround(real x) {
    return (long long)add_toward_zero(x, copysign(REAL(0.5), x));
}

long lround(real x) {
    return llround(x);
}

long long llrint(real x) {
    return BY_PRECISION(__float2ll_rn, __double2ll_rn)(x);
}

long lrint(real x) {
    return llrint(x);
}

real modf(real x, real *whole) {
    real integer = trunc(x);
    *whole = integer;
    return copysign(is_infinite(x) ? 0 : subtract(x, integer), x);
}

real fdim(real x, real y) {
    return x <= y ? 0 : subtract(x, y);
}
