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

// |x| = significand 8^exponent, with the significand in [1, 8).
static inline Scaled unpack_octal(real x) {
    Scaled parts = unpack(fabs(x));
    enum { POSITIVE = 400 }; // makes the division round down
    int third = (int)((unsigned)(parts.exponent + 3 * POSITIVE) / 3) - POSITIVE;
    return (Scaled){shift_exponent(parts.significand, parts.exponent - 3 * third), third};
}

// For x in [1, 8).
static inline real reduced_rcbrt(real x) {
    real estimate = __ptx_ex2_approx_ftz_f32(__ptx_lg2_approx_ftz_f32((float)x) * (-1.0f / 3));
    real error = fma(-x * estimate, estimate * estimate, 1);
    real slope = BY_PRECISION(1.0f / 3, fma(error, 2.0 / 9, 1.0 / 3));
    return fma(estimate * error, slope, estimate);
}

real rcbrt(real x) {
    if (!has_exponent(x))
        return rough_reciprocal(x);
    Scaled parts = unpack_octal(x);
    return copysign(shift_exponent(reduced_rcbrt(parts.significand), -parts.exponent), x);
}

real cbrt(real x) {
    if (!has_exponent(x))
        return x;
    Scaled parts = unpack_octal(x);
    real inverse = reduced_rcbrt(parts.significand);
    real inverse_square = inverse * inverse;
    real root = parts.significand * inverse_square;
    real residue = fma(-root * root, root, parts.significand);
    root = fma(residue, inverse_square * REAL(1.0 / 3), root);
    return copysign(shift_exponent(root, parts.exponent), x);
}
