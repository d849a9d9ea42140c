// Reciprocal square roots and cube roots: the hardware's estimate, then Newton's method.
#pragma once

#include "targ_info/library/math/representation.h"

// For a positive, normal x.
static inline real normal_rsqrt(real x) {
#if IS_FLOAT
    return __ptx_rsqrt_approx_ftz_f32(x);
#else
    real estimate = __ptx_rsqrt_approx_ftz_f64(x); // so short that its square is exact
    real error = fma(-x, estimate * estimate, 1);
    return fma(estimate * error, fma(error, 0.375, 0.5), estimate);
#endif
}

// To little over half an ulp, for an x that is finite and either zero or far from subnormal.
static inline real moderate_sqrt(real x) {
    real inverse = normal_rsqrt(add(x, SMALLEST_NORMAL));
    real root = multiply(x, inverse);
    return fma(fma(-root, root, x), REAL(0.5) * inverse, root);
}

real rsqrt(real x) {
#if IS_FLOAT
    return __ptx_rsqrt_approx_f32(x);
#else
    int is_tiny = x < SMALLEST_NORMAL;
    real normal = is_tiny ? x * 0x1p54 : x;
    if (!has_exponent(x) || x < 0)
        return __ptx_rsqrt_approx_ftz_f64(normal);
    return shift_exponent(normal_rsqrt(normal), is_tiny ? 27 : 0);
#endif
}

#if !IS_FLOAT
// No float's reciprocal root is so close to a tie that double's error could cross it.
float __frsqrt_rn(float x) {
    return (float)rsqrt(x);
}
#endif

// |x| = significand 8^exponent, where the significand is within float's range.
static inline Scaled within_float(real x) {
    if (IS_FLOAT)
        return (Scaled){fabs(x), 0};
    Scaled parts = unpack(fabs(x));
    int third = parts.exponent * 21845 >> 16; // near enough
    return (Scaled){shift_exponent(parts.significand, parts.exponent - 3 * third), third};
}

// x^(-1/3), to well over half of the precision.
static inline real rough_rcbrt(real x) {
    float logarithm = BY_PRECISION(__ptx_lg2_approx_f32, __ptx_lg2_approx_ftz_f32)((float)x);
    real estimate = __ptx_ex2_approx_ftz_f32(logarithm * (-1.0f / 3));
    if (IS_FLOAT)
        return estimate;
    return fma(estimate * REAL(1.0 / 3), fma(-x * estimate, estimate * estimate, 1), estimate);
}

real rcbrt(real x) {
    Scaled parts = within_float(x);
    real inverse = rough_rcbrt(parts.significand);
    real error = fma(parts.significand * inverse * -inverse, inverse, 1);
    inverse = shift_exponent(fma(inverse * REAL(1.0 / 3), error, inverse), -parts.exponent);
    return has_exponent(x) ? copysign(inverse, x) : rough_reciprocal(x);
}

real cbrt(real x) {
    Scaled parts = within_float(x);
    real inverse = rough_rcbrt(parts.significand);
    real root = parts.significand * inverse * inverse;
    root = shift_exponent(fma(root * REAL(2.0 / 3), fma(-root, inverse, 1), root), parts.exponent);
    return has_exponent(x) ? copysign(root, x) : x;
}
