// Floating-point arithmetic with IEEE rounding, in every format.
//
// The host computes in double precision, and that result is rounded to the format. Rounding twice
// is harmless in one direction, and to nearest for + - * / and sqrt, since a double has more than
// twice the bits. A fused multiply-add rounds its double to odd first.

#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"

#include <math.h>

#define SINGLES(name, expression) static VECTORIZED(name, single_result(expression))
#define DOUBLES(name, expression) static VECTORIZED(name, double_bits(expression))

// The common forms, with no modifier but .rn, straight on the host.
SINGLES(add_singles, as_single(A) + as_single(B));
SINGLES(subtract_singles, as_single(A) - as_single(B));
SINGLES(multiply_singles, as_single(A) * as_single(B));
SINGLES(divide_singles, as_single(A) / as_single(B));
static VECTORIZED_FOR("fma", fuse_singles,
                      single_result(fmaf(as_single(A), as_single(B), as_single(C))));
SINGLES(root_singles, sqrtf(as_single(A)));
DOUBLES(add_doubles, as_double(A) + as_double(B));
DOUBLES(subtract_doubles, as_double(A) - as_double(B));
DOUBLES(multiply_doubles, as_double(A) * as_double(B));
DOUBLES(divide_doubles, as_double(A) / as_double(B));
static VECTORIZED_FOR("fma", fuse_doubles,
                      double_bits(fma(as_double(A), as_double(B), as_double(C))));

// These change nothing but the sign, even of a NaN.
static LANEWISE(run_negate, A ^ sign_bits(type));
static LANEWISE(run_magnitude, A & ~sign_bits(type));
static LANEWISE(run_copy_sign, (A & sign_bits(type)) | (B & ~sign_bits(type)));

// The manual has abs.f64 pass a NaN through unchanged.
static LANEWISE(run_double_magnitude, isnan(as_double(A)) ? A : A & ~sign_bits(type));

// In the order of the opcodes in the patterns below.
typedef enum { ADD, SUB, MUL, FMA, MAD, DIV, RCP, SQRT, NEG, ABS, MINIMUM, MAXIMUM } Operation;

static double choose(const Form *form, Operation operation, double a, double b) {
    if (HAS(form, NAN) && (isnan(a) || isnan(b)))
        return NAN;
    double (*better)(double, double) = operation == MINIMUM ? float_minimum : float_maximum;
    double value = HAS(form, ABS) ? better(fabs(a), fabs(b)) : better(a, b);
    return HAS(form, XORSIGN) && !signbit(a) != !signbit(b) ? -value : value;
}

static inline double compute(const Instruction *instruction, Operation operation, double a,
                             double b, double c) {
    const Form *form = instruction->form;
    bool is_narrow = form->types[0].fraction_bits <= 23;
    switch (operation) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case FMA:
    case MAD: return is_narrow && !form->rounding ? fuse_to_odd(a, b, c) : fma(a, b, c);
    case DIV: return a / b;
    case RCP: return 1 / a;
    case SQRT: return sqrt(a);
    case NEG: return -a;
    case ABS: return fabs(a);
    default:
        a = choose(form, operation, a, b);
        return instruction->operand_count == 4 ? choose(form, operation, a, c) : a;
    }
}

static void run_operation(Warp *warp, const Instruction *instruction, Lanes lanes,
                          Operation operation) {
    const Form *form = instruction->form;
    // In the mixed-precision forms, a second type is that of all sources but the last.
    const Type *type = form->types, *first = type[1].name ? type + 1 : type;
    const Type *second = operation == FMA ? first : type;
    const uint64_t *a = row(warp, instruction, 1), *b = row(warp, instruction, 2);
    const uint64_t *c = row(warp, instruction, 3);
    uint64_t *result = row(warp, instruction, 0);
    if (form->rounding)
        set_host_rounding(form->rounding);
    FOR_EACH_LANE(lane, lanes) {
        uint64_t packed = 0;
        for (unsigned element = 0; element < type->count; element++) {
            double value = compute(instruction, operation, float_operand(form, first, A, element),
                                   float_operand(form, second, B, element),
                                   float_operand(form, type, C, element));
            packed |= float_result(form, type, value) << element * element_bits(type);
        }
        result[lane] = packed;
    }
    if (form->rounding)
        set_host_rounding(ROUND_NEAREST);
}

// A family's pattern has its opcodes as its first variant.
#define FAMILY(name, first)                                                                        \
    static void name(Warp *warp, const Instruction *instruction, Lanes lanes) {                    \
        run_operation(warp, instruction, lanes, (first) + instruction->form->variants[0]);         \
    }

FAMILY(run_basic, ADD);
FAMILY(run_fused, FMA);
FAMILY(run_quotient, DIV);
FAMILY(run_unary, RCP);
FAMILY(run_signed, NEG);
FAMILY(run_extreme, MINIMUM);

static bool is_of_class(const Form *form, uint64_t bits) {
    double value = decode_float(form->types, bits);
    bits &= form->types->mask;
    bool is_subnormal = flush_subnormal(form->types, bits) != bits;
    bool answers[] = {isfinite(value),
                      isinf(value),
                      !isnan(value),
                      isnan(value),
                      isfinite(value) && !is_subnormal,
                      is_subnormal};
    return answers[form->variants[0]];
}

static LANEWISE(run_test, is_of_class(form, A));

const Syntax floating_syntax[] = {
    {"add rn? f32", "=T T T", add_singles},
    {"sub rn? f32", "=T T T", subtract_singles},
    {"mul rn? f32", "=T T T", multiply_singles},
    {"div rn f32", "=T T T", divide_singles},
    {"fma|mad rn f32", "=T T T T", fuse_singles},
    {"sqrt rn f32", "=T T", root_singles},
    {"add rn? f64", "=T T T", add_doubles},
    {"sub rn? f64", "=T T T", subtract_doubles},
    {"mul rn? f64", "=T T T", multiply_doubles},
    {"div rn f64", "=T T T", divide_doubles},
    {"fma|mad rn f64", "=T T T T", fuse_doubles},
    {"neg f32|f64|" HALF_TYPES, "=T T", run_negate},
    {"abs f64", "=T T", run_double_magnitude},
    {"abs f32|" HALF_TYPES, "=T T", run_magnitude},
    {"copysign f32|f64", "=T T T", run_copy_sign},

    {"=add|sub|mul " ROUNDINGS "? ftz? sat? f32|f32x2", "=T T T", run_basic},
    {"=add|sub|mul " ROUNDINGS " f64", "=T T T", run_basic},
    {"=add|sub|mul rn? ftz? sat? " HALF_TYPES, "=T T T", run_basic},
    {"=add|sub " ROUNDINGS "? sat? f32 f16|bf16", "=T U T", run_basic},
    {"=fma|mad " ROUNDINGS " ftz? sat? f32|f32x2", "=T T T T", run_fused},
    {"=fma|mad " ROUNDINGS " f64", "=T T T T", run_fused},
    {"=fma rn ftz? sat|relu? " HALF_TYPES, "=T T T T", run_fused},
    {"=fma " ROUNDINGS " sat? f32 f16|bf16", "=T U U T", run_fused},
    {"=div " ROUNDINGS " ftz? f32", "=T T T", run_quotient},
    {"=div " ROUNDINGS " f64", "=T T T", run_quotient},
    {"=rcp|sqrt " ROUNDINGS " ftz? f32", "=T T", run_unary},
    {"=rcp|sqrt " ROUNDINGS " f64", "=T T", run_unary},
    {"=neg|abs ftz f32|f16|f16x2", "=T T", run_signed},
    {"=min|max ftz? NaN? xorsign? abs? f32", "=T T T T?", run_extreme},
    {"=min|max ftz? NaN? xorsign? abs? " HALF_TYPES, "=T T T", run_extreme},
    {"=min|max f64", "=T T T", run_extreme},
    {"testp =finite|infinite|number|notanumber|normal|subnormal f32|f64", "=pred T", run_test},
    {0},
};
