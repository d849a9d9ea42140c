// Bessel functions. Below 8, orders 0 and 1 are polynomials around each zero, which keeps the
// relative error small there too. From 8 on they are an amplitude times the sine or cosine of a
// phase. Higher orders follow from the recurrence f(k - 1) + f(k + 1) = 2k/x f(k).
#pragma once

#include "targ_info/library/math/exponential.h"
#include "targ_info/library/math/logarithm.h"
#include "targ_info/library/math/roots.h"
#include "targ_info/library/math/trigonometric.h"

#define NEAR_ZERO(x, zero, polynomial) (offset_from(zero, x) * polynomial(offset_from(zero, x)))

static inline real offset_from(Wide zero, real x) {
    return subtract(x, zero.high) - zero.low;
}

typedef struct {
    real j, y;
} BesselPair;

// Both kinds of order 0 or 1, for x from 8 on or a NaN.
static BesselPair far_bessel(int order, real x) {
    if (is_infinite(x))
        return (BesselPair){0, 0};
    real inverse = reciprocal(fmin(x, REAL(0x1p100))), square = inverse * inverse;
    real amplitude = order ? bessel_amplitude_1(square) : bessel_amplitude_0(square);
    real lag = order ? bessel_phase_1(square) : bessel_phase_0(square);
    Angle whole = reduce_angle(x);
    Angle phase = reduce_moderate_angle(fma(inverse, lag, whole.rest.high) - REAL(0.25) * PI);
    phase.quadrant += (whole.quadrant & 3) - order;
    Direction direction = direction_of(phase);
    amplitude *= normal_rsqrt(x);
    return (BesselPair){amplitude * cosine_of(direction), amplitude * sine_of(direction)};
}

static inline real small_j0(real x) {
    return fma(x * x, j0_series(x * x), 1);
}

static inline real small_j1(real x) {
    return x * fma(x * x, j1_series(x * x), REAL(0.5));
}

real j0(real x) {
    x = fabs(x);
    if (x < REAL(1.5))
        return small_j0(x);
    if (x < 4)
        return NEAR_ZERO(x, WIDE(J0_ZERO_1), j0_near_zero_1);
    if (x < 7)
        return NEAR_ZERO(x, WIDE(J0_ZERO_2), j0_near_zero_2);
    if (x < 8)
        return NEAR_ZERO(x, WIDE(J0_ZERO_3), j0_near_zero_3);
    return far_bessel(0, x).j;
}

static inline real positive_j1(real x) {
    if (x < REAL(2.25))
        return small_j1(x);
    if (x < REAL(5.5))
        return NEAR_ZERO(x, WIDE(J1_ZERO_1), j1_near_zero_1);
    if (x < 8)
        return NEAR_ZERO(x, WIDE(J1_ZERO_2), j1_near_zero_2);
    return far_bessel(1, x).j;
}

real j1(real x) {
    return negated_if(has_sign(x), positive_j1(fabs(x)));
}

real y0(real x) {
    if (x <= 0)
        return x == 0 ? -REAL_INFINITY : REAL_NAN;
    if (x < REAL(0.5))
        return fma(TWO_OVER_PI * small_j0(x), finite_log(x), y0_series(x * x));
    if (x < REAL(1.5))
        return NEAR_ZERO(x, WIDE(Y0_ZERO_1), y0_near_zero_1);
    if (x < REAL(2.5))
        return y0_near_2(subtract(x, 2));
    if (x < REAL(5.5))
        return NEAR_ZERO(x, WIDE(Y0_ZERO_2), y0_near_zero_2);
    if (x < 8)
        return NEAR_ZERO(x, WIDE(Y0_ZERO_3), y0_near_zero_3);
    return far_bessel(0, x).y;
}

real y1(real x) {
    if (x <= 0)
        return x == 0 ? -REAL_INFINITY : REAL_NAN;
    if (x < REAL(1.375)) {
        real finite = fma(TWO_OVER_PI * small_j1(x), finite_log(x), x * y1_series(x * x));
        return finite - ieee_divide(TWO_OVER_PI, x);
    }
    if (x < REAL(3.75))
        return NEAR_ZERO(x, WIDE(Y1_ZERO_1), y1_near_zero_1);
    if (x < 7)
        return NEAR_ZERO(x, WIDE(Y1_ZERO_2), y1_near_zero_2);
    if (x < 8)
        return NEAR_ZERO(x, WIDE(Y1_ZERO_3), y1_near_zero_3);
    return far_bessel(1, x).y;
}

// The recurrence upward from orders 0 and 1: stable for y always, and for j while the order is
// at most x. It stops at an overflow, which the next step would turn into a NaN.
static inline real recur_upward(int order, real x, real previous, real current) {
    if (order == 0)
        return previous;
    for (int k = 1; k < order && is_finite(current); k++) {
        real next = fma(ieee_divide(2 * (real)k, x), current, -previous);
        previous = current;
        current = next;
    }
    return current;
}

// j(order, x) / j(base, x) for order > base > x - 1. The ratios of neighbouring orders form a
// continued fraction, which forgets its start within some multiple of cbrt(order) steps.
static inline real j_decay(int order, int base, real x) {
    unsigned k = (unsigned)order + BY_PRECISION(6, 10) * (unsigned)(cbrt((real)order) + 1);
    real ratio = 0, product = 1;
    for (; k > (unsigned)base && product != 0; k--) {
        ratio = divide(x, fma(-x, ratio, 2 * (real)k));
        if (k <= (unsigned)order)
            product *= ratio;
    }
    return product;
}

real jn(int order, real x) {
    if (order < 0 || is_nan(x))
        return REAL_NAN;
    real magnitude = fabs(x);
    int base = magnitude < (real)order ? (int)magnitude : order;
    real value = recur_upward(base, magnitude, j0(magnitude), j1(magnitude));
    if (base < order)
        value *= j_decay(order, base, magnitude);
    return negated_if(has_sign(x) && order & 1, is_infinite(x) ? 0 : value);
}

real yn(int order, real x) {
    if (order < 0)
        return REAL_NAN;
    return x == REAL_INFINITY ? 0 : recur_upward(order, x, y0(x), y1(x));
}

// series exp(x) / sqrt(x), which is finite for a while after exp(x) has overflowed.
static inline real far_modified_bessel(real x, real series) {
    Scaled value = exp_scaled(x);
    value.significand *= series * normal_rsqrt(x);
    return exp_result(x, value);
}

real cyl_bessel_i0(real x) {
    if (fabs(x) < 8)
        return fma(x * x, i0_series(x * x), 1);
    return far_modified_bessel(fabs(x), i0_far(reciprocal(fabs(x))));
}

real cyl_bessel_i1(real x) {
    if (fabs(x) < 8)
        return x * fma(x * x, i1_series(x * x), REAL(0.5));
    return copysign(far_modified_bessel(fabs(x), i1_far(reciprocal(fabs(x)))), x);
}
