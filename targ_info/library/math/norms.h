// Lengths of vectors and their reciprocals. The components are scaled by a power of two that
// brings the largest near 1, so that no square overflows and none that matters underflows.
#pragma once

#include "targ_info/library/math/roots.h"
#include "targ_info/library/math/wide.h"

// Passes over NaNs, because an infinite component decides the length even beside one.
static inline real largest_magnitude(int count, const real *vector) {
    real largest = 0;
    for (int index = 0; index < count; index++)
        largest = fmax(largest, fabs(vector[index]));
    return largest;
}

// An exponent near that of `magnitude` whose power of two has a normal reciprocal.
static inline int balancing_exponent(real magnitude) {
    int biased = (int)(top_bits(magnitude) >> EXPONENT_SHIFT);
    return max(min(biased, 2 * EXPONENT_BIAS - 1), 1) - EXPONENT_BIAS;
}

real norm(int count, const real *vector) {
    real largest = largest_magnitude(count, vector);
    int exponent = balancing_exponent(largest);
    real sum = 0;
    for (int index = 0; index < count; index++) {
        real component = vector[index] * power_of_two(-exponent);
        sum = fma(component, component, sum);
    }
    return is_infinite(largest) ? largest : moderate_sqrt(sum) * power_of_two(exponent);
}

static inline Wide add_square(Wide sum, real x) {
    Wide square = exact_product(x, x);
    Wide highs = ordered_sum(fmax(sum.high, square.high), fmin(sum.high, square.high));
    return (Wide){highs.high, highs.low + (sum.low + square.low)};
}

real rnorm(int count, const real *vector) {
    real largest = largest_magnitude(count, vector);
    real scale = power_of_two(-balancing_exponent(largest));
    Wide sum = {0, 0};
    for (int index = 0; index < count; index++)
        sum = add_square(sum, vector[index] * scale);
    if (is_infinite(largest))
        return 0;
    if (narrow(sum) == 0)
        return REAL_INFINITY;
    real estimate = normal_rsqrt(sum.high);
    Wide root = wide_times(sum, estimate);
    real error = fma(-root.low, estimate, fma(-root.high, estimate, 1));
    return fma(REAL(0.5) * estimate, error, estimate) * scale;
}

real hypot(real x, real y) {
    const real vector[] = {x, y};
    return norm(2, vector);
}

real rhypot(real x, real y) {
    const real vector[] = {x, y};
    return rnorm(2, vector);
}

real norm3d(real x, real y, real z) {
    const real vector[] = {x, y, z};
    return norm(3, vector);
}

real rnorm3d(real x, real y, real z) {
    const real vector[] = {x, y, z};
    return rnorm(3, vector);
}

real norm4d(real x, real y, real z, real w) {
    const real vector[] = {x, y, z, w};
    return norm(4, vector);
}

real rnorm4d(real x, real y, real z, real w) {
    const real vector[] = {x, y, z, w};
    return rnorm(4, vector);
}
