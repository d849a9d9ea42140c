// The type `real`, whose significand has PRECISION bits, and the operations on it that the rest of
// the library is written in.
//
// The user's flags must not change a function's accuracy. So the library never uses `/` or sqrt,
// calls fma where it wants one, and calls add, subtract and multiply where a rounding must stay.
// That includes any sum with an argument in it, which could be fused with the caller's product.
#pragma once

#define IS_FLOAT (PRECISION == 24)

#if IS_FLOAT
#include "targ_info/library/math/float_names.h"
#define BY_PRECISION(for_float, for_double) for_float
typedef float real;
typedef unsigned Word; // as wide as a real
typedef int SignedWord;
#include "targ_info/library/math/generated/float.h"
#else
#define BY_PRECISION(for_float, for_double) for_double
typedef double real;
typedef unsigned long long Word;
typedef long long SignedWord;
#include "targ_info/library/math/generated/double.h"
#endif

#define add BY_PRECISION(__fadd_rn, __dadd_rn)
#define add_toward_zero BY_PRECISION(__fadd_rz, __dadd_rz)
#define subtract BY_PRECISION(__fsub_rn, __dsub_rn)
#define multiply BY_PRECISION(__fmul_rn, __dmul_rn)
#define ieee_divide BY_PRECISION(__fdiv_rn, __ddiv_rn)
#define bits_of(x) ((Word)BY_PRECISION(__float_as_int, __double_as_longlong)(x))
#define from_bits(bits) BY_PRECISION(__int_as_float, __longlong_as_double)((SignedWord)(bits))

// A literal that leaves float arithmetic in float.
#define REAL(literal) ((real)(literal))

#define WORD_BITS BY_PRECISION(32, 64)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define EXPONENT_SHIFT BY_PRECISION(23, 20) // within the top 32 bits
#define SMALLEST_NORMAL BY_PRECISION(0x1p-126f, 0x1p-1022)
#define TWO_TO_PRECISION BY_PRECISION(0x1p24f, 0x1p53)
#define REAL_INFINITY from_bits(BY_PRECISION(0x7f800000, 0x7ff0000000000000))
#define REAL_NAN from_bits(BY_PRECISION(0x7fffffff, 0x7ff8000000000000))

// The sign, the exponent and the first bits of the fraction: one register in either precision.
static inline unsigned top_bits(real x) {
    return (unsigned)BY_PRECISION(__float_as_int, __double2hiint)(x);
}

static inline real with_top_bits(real x, unsigned bits) {
    return BY_PRECISION(__int_as_float((int)bits), __hiloint2double((int)bits, __double2loint(x)));
}

static inline int has_sign(real x) {
    return (int)top_bits(x) < 0;
}

static inline int is_nan(real x) {
    return x != x;
}

static inline int is_infinite(real x) {
    return fabs(x) == REAL_INFINITY;
}

static inline int is_finite(real x) {
    return fabs(x) < REAL_INFINITY;
}

static inline real negated_if(int condition, real x) {
    return condition ? -x : x;
}

// A positive x up to `limit`; beyond it, `limit` or slightly more. It is one integer instruction.
static inline real roughly_capped(real x, real limit) {
    return with_top_bits(x, (unsigned)min((int)top_bits(x), (int)top_bits(limit)));
}

// x 2^exponent, where both that and x are normal.
static inline real shift_exponent(real x, int exponent) {
    return with_top_bits(x, top_bits(x) + ((unsigned)exponent << EXPONENT_SHIFT));
}

static inline real power_of_two(int exponent) {
    return shift_exponent(1, exponent);
}

// significand 2^exponent: a number whose exponent may be out of real's range.
typedef struct {
    real significand;
    int exponent;
} Scaled;

// Rounds once, also to a subnormal or to infinity. Half of the exponent must be in range.
static inline real unscaled(Scaled x) {
    int half = x.exponent >> 1;
    return shift_exponent(x.significand, half) * power_of_two(x.exponent - half);
}

// A finite, nonzero x with its significand's magnitude in [1, 2).
static inline Scaled unpack(real x) {
    int is_subnormal = fabs(x) < SMALLEST_NORMAL;
    real normal = is_subnormal ? x * TWO_TO_PRECISION : x;
    int exponent = (int)((top_bits(normal) & 0x7fffffff) >> EXPONENT_SHIFT) - EXPONENT_BIAS;
    return (Scaled){shift_exponent(normal, -exponent), exponent - (is_subnormal ? PRECISION : 0)};
}

// A sum with this has no fraction bits left, and holds the other term's integer in its last bits.
#define ROUNDER BY_PRECISION(0x1.8p23f, 0x1.8p52)

typedef struct {
    real value;
    int integer; // the low 32 bits
} Rounded;

static inline Rounded without_rounder(real sum) {
    return (Rounded){sum - ROUNDER, (int)(bits_of(sum) - bits_of(ROUNDER))};
}

// The integer nearest to x * factor, without the slow conversion instructions.
static inline Rounded round_product(real x, real factor) {
    return without_rounder(fma(x, factor, ROUNDER));
}

// 1/x to about 20 bits, and then to an ulp. Both x and 1/x must be normal.
static inline real rough_reciprocal(real x) {
    return BY_PRECISION(__ptx_rcp_approx_ftz_f32, __ptx_rcp_approx_ftz_f64)(x);
}

static inline real reciprocal(real x) {
    real estimate = rough_reciprocal(x);
    if (IS_FLOAT)
        return estimate;
    real error = fma(-x, estimate, 1);
    return fma(estimate, fma(error, error, error), estimate);
}

// x/y to little over half an ulp, for a y that `reciprocal` takes and a finite quotient.
static inline real divide(real x, real y) {
    real inverse = reciprocal(y);
    real quotient = x * inverse;
    return fma(fma(-quotient, y, x), inverse, quotient);
}
