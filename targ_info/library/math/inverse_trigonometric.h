// Arcsine, arccosine and arctangent. An identity brings the argument into a polynomial's range:
// acos(x) = 2 asin(sqrt((1 - x) / 2)) above one half, and atan(x) = pi/2 - atan(1/x) above 1.
#pragma once

#include "targ_info/library/math/roots.h"
#include "targ_info/library/math/wide.h"

// constant - angle, where the leading parts cancel before anything small is added.
static inline real angle_from(Wide constant, Wide angle) {
    return subtract(constant.high, angle.high) + (constant.low - angle.low);
}

// asin|x| if |x| is at most one half, otherwise acos|x|.
static inline Wide nearer_angle(real x) {
    int is_steep = fabs(x) > REAL(0.5);
    real square = is_steep ? fma(fabs(x), REAL(-0.5), REAL(0.5)) : x * x;
    real leading = is_steep ? 2 * moderate_sqrt(square) : fabs(x);
    return (Wide){leading, leading * square * asin_series(square)};
}

real asin(real x) {
    Wide angle = nearer_angle(x);
    return copysign(fabs(x) > REAL(0.5) ? angle_from(WIDE(HALF_PI), angle) : narrow(angle), x);
}

real acos(real x) {
    Wide angle = nearer_angle(x);
    if (fabs(x) > REAL(0.5))
        return x > 0 ? narrow(angle) : angle_from(WIDE(PI), angle);
    return angle_from(WIDE(HALF_PI), x > 0 ? angle : wide_negate(angle));
}

// For a slope in [0, 1].
static inline Wide shallow_atan(real slope) {
    real square = slope * slope;
    return (Wide){slope, slope * square * atan_series(square)};
}

real atan(real x) {
    int is_steep = fabs(x) > 1;
    Wide angle =
        shallow_atan(is_steep ? reciprocal(roughly_capped(fabs(x), REAL(0x1p100))) : fabs(x));
    return copysign(is_steep ? angle_from(WIDE(HALF_PI), angle) : narrow(angle), x);
}

real atan2(real y, real x) {
    if (is_nan(x) || is_nan(y))
        return x + y;
    real shorter = fmin(fabs(x), fabs(y)), longer = fmax(fabs(x), fabs(y));
    real slope = shorter == longer ? (real)(longer != 0) : ieee_divide(shorter, longer);
    Wide angle = shallow_atan(slope);
    if (fabs(y) > fabs(x))
        return copysign(angle_from(WIDE(HALF_PI), has_sign(x) ? wide_negate(angle) : angle), y);
    return copysign(has_sign(x) ? angle_from(WIDE(PI), angle) : narrow(angle), y);
}
