// Sine, cosine and tangent: polynomials on the reduced angle, chosen and signed by its quadrant.
// Both of sine's polynomials are evaluated, since a warp's threads rarely agree on a quadrant.
#pragma once

#include "targ_info/library/math/angle_reduction.h"

// A point on the unit circle, to be turned by `quadrant` quarter turns.
typedef struct {
    real sine, cosine;
    int quadrant;
} Direction;

static inline real sine_of(Direction direction) {
    real value = direction.quadrant & 1 ? direction.cosine : direction.sine;
    return negated_if(direction.quadrant & 2, value);
}

static inline real cosine_of(Direction direction) {
    direction.quadrant = (direction.quadrant & 3) + 1;
    return sine_of(direction);
}

static inline Direction direction_of(Angle angle) {
    real r = angle.rest.high, square = r * r;
    return (Direction){fma(r * square, sin_series(square), r), fma(square, cos_series(square), 1),
                       angle.quadrant};
}

// An odd function's sums lose the sign of a zero argument.
static inline real keeping_zero(real x, real result) {
    return x == 0 ? x : result;
}

real sin(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __sinf(x);
#endif
    return keeping_zero(x, sine_of(direction_of(reduce_angle(x))));
}

real cos(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __cosf(x);
#endif
    return cosine_of(direction_of(reduce_angle(x)));
}

void sincos(real x, real *sine, real *cosine) {
#if IS_FLOAT
    if (__nvopencc_fast_math()) {
        __sincosf(x, sine, cosine);
        return;
    }
#endif
    Direction direction = direction_of(reduce_angle(x));
    *sine = keeping_zero(x, sine_of(direction));
    *cosine = cosine_of(direction);
}

real tan(real x) {
#if IS_FLOAT
    if (__nvopencc_fast_math())
        return __tanf(x);
#endif
    Angle angle = reduce_angle(x);
    real r = angle.rest.high, square = r * r;
    real correction = BY_PRECISION(0, fma(angle.rest.low, square, angle.rest.low));
    Wide tangent = ordered_sum(r, fma(r * square, tan_series(square), correction));
    if (!(angle.quadrant & 1))
        return keeping_zero(x, tangent.high);
    real inverse = reciprocal(-tangent.high);
    return fma(fma(tangent.low, inverse, fma(tangent.high, inverse, 1)), inverse, inverse);
}

// The direction of pi x. Whole turns and then quarter turns come off exactly.
static inline Direction direction_of_half_turns(real x) {
    real within_turn = fma(rint(x * REAL(0.5)), -2, x);
    Rounded quadrant = round_product(within_turn, 2);
    real r = fma(quadrant.value, REAL(-0.5), within_turn), square = r * r;
    return (Direction){fma(r, PI, r * fma(square, sinpi_series(square), PI_LOW)),
                       fma(square, cospi_series(square), 1), quadrant.integer};
}

// IEEE 754 gives sinpi's zeros the argument's sign, and makes cospi's positive.
void sincospi(real x, real *sine, real *cosine) {
    Direction direction = direction_of_half_turns(x);
    real value = sine_of(direction);
    *sine = value == 0 ? copysign(0, x) : value;
    *cosine = add(cosine_of(direction), 0);
}

real sinpi(real x) {
    real sine, cosine;
    sincospi(x, &sine, &cosine);
    return sine;
}

real cospi(real x) {
    real sine, cosine;
    sincospi(x, &sine, &cosine);
    return cosine;
}
