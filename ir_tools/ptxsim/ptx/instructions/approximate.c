// The .approx instructions, and div.full.
//
// The manual only bounds their error. By default each gives the correctly rounded result. With a
// seed it gives another one within the bound, most often the farthest. The choice is a function of
// seed, opcode and operands, as hardware's would be.

#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"

#include <math.h>

typedef enum { RCP, SQRT, RSQRT, SIN, COS, LG2, EX2, TANH, DIV_APPROX, DIV_FULL } Function;

static double exact_value(Function function, double a, double b) {
    switch (function) {
    case RCP: return 1 / a;
    case SQRT: return sqrt(a);
    case RSQRT: return 1 / sqrt(a);
    case SIN: return sin(a);
    case COS: return cos(a);
    case LG2: return log2(a);
    case EX2: return exp2(a);
    case TANH: return tanh(a);
    case DIV_APPROX: return fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
    default: return a / b;
    }
}

static double unit_in_last_place(const Type *type, double value) {
    int least_exponent = 2 - (1 << (type->exponent_bits - 1));
    return ldexp(1, MAX(ilogb(value), least_exponent) - type->fraction_bits);
}

static double half_error_bound(const Type *type, Function function, double value) {
    bool is_bfloat = type->exponent_bits == 8;
    if (function == TANH)
        return exp2(is_bfloat ? -8 : -10.987);
    return fabs(value) * exp2(is_bfloat ? -7 : -9.9);
}

static double error_bound(const Type *type, Function function, double a, double value) {
    if (element_bits(type) == 16)
        return half_error_bound(type, function, value);
    if (type->bits == 64) // The manual gives no figure.
        return unit_in_last_place(type, value);
    switch (function) {
    case RCP: return unit_in_last_place(type, value);
    case SQRT: return value * 0x1p-23;
    case RSQRT: return value * exp2(-22.9);
    case SIN:
    case COS: return exp2(fabs(a) <= 2 * M_PI ? -20.5 : -14.7);
    case LG2: return a > 0.5 && a < 2 ? 0x1p-22 : fabs(value) * 0x1p-22;
    case TANH: return fabs(a) < 0x1p-126 ? 0 : fabs(value) * 0x1p-11;
    default: return 2 * unit_in_last_place(type, value);
    }
}

// Where a bound is in units, it also counts the floats from the rounded result.
static uint64_t within_steps(const Type *type, Function function, uint64_t bits, uint64_t nearest) {
    bool is_in_units = function == RCP || function == EX2 || function >= DIV_APPROX;
    if (!is_in_units || element_bits(type) != 32)
        return bits;
    int64_t limit = function == RCP ? 1 : 2, steps = (int64_t)(bits - nearest);
    return nearest + (uint64_t)MAX(MIN(steps, limit), -limit);
}

// Moves to either end of the bound, or somewhere between, and rounds back toward the value.
static double stray(const Type *type, Function function, double a, double b, double value) {
    uint64_t nearest_bits = encode_float(type, value, ROUND_NEAREST, false);
    double nearest = decode_float(type, nearest_bits);
    if (!isfinite(a) || a == 0 || !isfinite(nearest) || nearest == 0)
        return value;
    if (function == EX2 && element_bits(type) == 32) // Its bound counts from the rounded result.
        value = nearest;
    uint64_t state = hash_mix(settings()->approximation_seed + function, double_bits(a));
    state = hash_mix(state, double_bits(b));
    uint64_t random = next_random(&state);
    double share = random & 6 ? 1 : (double)(random >> 11) * 0x1p-53;
    double error = error_bound(type, function, a, value) * (random & 1 ? share : -share);
    bool may_change_sign = function == SIN || function == COS || function == LG2;
    if (!may_change_sign && !signbit(value + error) != !signbit(value))
        return value;
    uint64_t bits = encode_float(type, value + error, error > 0 ? ROUND_DOWN : ROUND_UP, true);
    double result = decode_float(type, within_steps(type, function, bits, nearest_bits));
    return (error > 0 ? result < nearest : result > nearest) ? value : result;
}

static uint64_t approximate(const Form *form, Function function, uint64_t first, uint64_t second) {
    const Type *type = form->types;
    uint64_t packed = 0;
    for (unsigned element = 0; element < type->count; element++) {
        double a = float_operand(form, type, first, element);
        double b = float_operand(form, type, second, element);
        double value = exact_value(function, a, b);
        if (settings()->perturbs_approximations)
            value = stray(type, function, a, b, value);
        packed |= float_result(form, type, value) << element * element_bits(type);
    }
    return packed;
}

// Only the upper words count, as a format with 20 bits of fraction. The manual bounds no error
// here, so a seed moves the result by one unit of that format.
static uint64_t approximate_upper_word(const Form *form, uint64_t operand) {
    const uint64_t unit = (uint64_t)1 << 32;
    double a = float_operand(form, form->types, operand & -unit, 0);
    double value = exact_value(form->variants[0] ? RSQRT : RCP, a, 0);
    if (isnan(value))
        return (uint64_t)SINGLE_NAN << 32;
    uint64_t bits = (double_bits(value) + unit / 2) & -unit;
    if (settings()->perturbs_approximations && isnormal(value)) {
        uint64_t state = hash_mix(settings()->approximation_seed, double_bits(a));
        bits += (next_random(&state) % 3 - 1) * unit;
    }
    return flush_subnormal(form->types, bits);
}

static LANEWISE(run_function, approximate(form, RCP + form->variants[0], A, 0));
static LANEWISE(run_power, approximate(form, EX2 + form->variants[0], A, 0));
static LANEWISE(run_quotient, approximate(form, DIV_APPROX + form->variants[0], A, B));
static LANEWISE(run_double_root, approximate(form, RSQRT, A, 0));
static LANEWISE(run_upper_word, approximate_upper_word(form, A));

const Syntax approximate_syntax[] = {
    {"=rcp|sqrt|rsqrt|sin|cos|lg2 approx ftz? f32", "=T T", run_function},
    {"=ex2|tanh approx ftz? f32|" HALF_TYPES, "=T T", run_power},
    {"div =approx|full ftz? f32", "=T T T", run_quotient},
    {"rsqrt approx f64", "=T T", run_double_root},
    {"=rcp|rsqrt approx ftz f64", "=T T", run_upper_word},
    {0},
};
