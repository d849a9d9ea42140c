// Floating point. No rule changes a bit of any result but a NaN's.

#include "be/wopt/rules/rules.h"

#include "common/support/options.h"

#include <math.h>
#include <stdlib.h>

static bool flushes(ValueType type) {
    return type == FLOAT32 && options.flush_to_zero;
}

static bool is_float_number(const Value *value, double number) {
    return is_constant(value) && float_value(value) == number &&
           !signbit(float_value(value)) == !signbit(number);
}

// Adding +0 is not one of these: it turns -0 into +0.
static Value *float_identity(Builder *builder, Value *value) {
    (void)builder;
    double identity = value->opcode == SSA_FLOAT_ADD        ? -0.0
                      : value->opcode == SSA_FLOAT_SUBTRACT ? 0
                                                            : 1;
    return is_float_number(operand(value, 1), identity) && !flushes(value->type) ? operand(value, 0)
                                                                                 : NULL;
}

static Value *add_negation(Builder *builder, Value *value) {
    bool is_sum = value->opcode == SSA_FLOAT_ADD;
    for (uint32_t index = !is_sum; index < 2; index++)
        if (operand(value, index)->opcode == SSA_FLOAT_NEGATE)
            return build_binary(builder, is_sum ? SSA_FLOAT_SUBTRACT : SSA_FLOAT_ADD,
                                operand(value, !index), operand(operand(value, index), 0));
    return NULL;
}

static Value *negate_constant_instead(Builder *builder, Value *value) {
    Value *left = operand(value, 0), *right = operand(value, 1);
    if (left->opcode != SSA_FLOAT_NEGATE ||
        !(is_constant(right) || right->opcode == SSA_FLOAT_NEGATE))
        return NULL;
    return build_binary(builder, value->opcode, operand(left, 0),
                        build_unary(builder, SSA_FLOAT_NEGATE, value->type, right, 0));
}

static Value *absolute_ignores_sign(Builder *builder, Value *value) {
    (void)builder;
    Value *input = operand(value, 0);
    if (input->opcode != SSA_FLOAT_NEGATE && input->opcode != SSA_FLOAT_ABSOLUTE)
        return NULL;
    return with_operand(value, 0, operand(input, 0));
}

// An approximate division is itself a multiplication by the rounded reciprocal.
static Value *divide_by_constant(Builder *builder, Value *value) {
    if (!is_constant(operand(value, 1)))
        return NULL;
    int exponent;
    double divisor = float_value(operand(value, 1)), fraction = frexp(divisor, &exponent);
    bool may_approximate = value->type == FLOAT32 && !options.precise_division;
    if (!isnormal(divisor) || (fabs(fraction) != 0.5 && !may_approximate) ||
        abs(exponent) > (value->type == FLOAT32 ? 125 : 1021))
        return NULL;
    return build_binary(builder, SSA_FLOAT_MULTIPLY, operand(value, 0),
                        float_constant(builder->function, value->type, 1 / divisor));
}

// The float that has exactly this double's value, or null.
static Value *as_single(Builder *builder, const Value *wide) {
    if (wide->type != FLOAT64 || flushes(FLOAT32))
        return NULL;
    if (wide->opcode == SSA_FLOAT_RESIZE)
        return operand(wide, 0);
    if (is_constant(wide) && (float)float_value(wide) == float_value(wide))
        return float_constant(builder->function, FLOAT32, float_value(wide));
    return NULL;
}

static Value *compare_singles(Builder *builder, Value *value) {
    Value *left = as_single(builder, operand(value, 0));
    Value *right = left ? as_single(builder, operand(value, 1)) : NULL;
    return right ? build_compare(builder, value->immediate, left, right) : NULL;
}

// The single-precision operation that is rounded alone, and so never fused with a neighbour.
static const char *unfused_name(SsaOpcode opcode) {
    switch (opcode) {
    case SSA_FLOAT_ADD: return "__fadd_rn";
    case SSA_FLOAT_SUBTRACT: return "__fsub_rn";
    case SSA_FLOAT_MULTIPLY: return "__fmul_rn";
    case SSA_FLOAT_DIVIDE: return options.precise_division ? NULL : "__fdiv_rn";
    case SSA_SQUARE_ROOT: return options.precise_square_root ? NULL : "__fsqrt_rn";
    default: return NULL;
    }
}

// A double has more than twice a float's digits, so one operation on floats gives the same bits
// whether it is rounded to a float at once or by way of a double.
static Value *operate_on_singles(Builder *builder, Value *value) {
    Value *wide = operand(value, 0), *single = as_single(builder, wide), *inputs[2];
    if (single || wide->opcode < SSA_FLOAT_ADD || wide->opcode > SSA_SQUARE_ROOT ||
        !has_one_use(wide))
        return single;
    for (uint32_t index = 0; index < wide->operand_count; index++)
        if (!(inputs[index] = as_single(builder, operand(wide, index))))
            return NULL;
    const char *name = unfused_name(wide->opcode);
    if (name)
        return build_intrinsic(builder, intrinsic_id(intrinsic_for_call(intern(name))), FLOAT32,
                               wide->operand_count, inputs);
    return wide->operand_count == 1 ? build_unary(builder, wide->opcode, FLOAT32, inputs[0], 0)
                                    : build_binary(builder, wide->opcode, inputs[0], inputs[1]);
}

// Widening after the choice lets the arithmetic around it be narrowed.
static Value *narrow_choice(Builder *builder, Value *value) {
    Value *yes = as_single(builder, operand(value, 1));
    Value *no = yes ? as_single(builder, operand(value, 2)) : NULL;
    if (!no || (is_constant(yes) && is_constant(no)))
        return NULL;
    return build_unary(builder, SSA_FLOAT_RESIZE, FLOAT64,
                       build_select(builder, operand(value, 0), yes, no), 0);
}

static Value *round_single(Builder *builder, Value *value) {
    Value *input = operand(value, 0), *single = as_single(builder, input);
    if (input->opcode == SSA_FLOAT_ROUND && value->opcode != SSA_FLOAT_ROUND)
        return build_unary(builder, value->opcode, value->type, operand(input, 0),
                           input->immediate);
    if (!single)
        return NULL;
    if (value->opcode != SSA_FLOAT_ROUND)
        return with_operand(value, 0, single);
    return build_unary(builder, SSA_FLOAT_RESIZE, FLOAT64,
                       build_unary(builder, SSA_FLOAT_ROUND, FLOAT32, single, value->immediate), 0);
}

const Rule float_rules[] = {
    {"float-identity",
     float_identity,
     {SSA_FLOAT_ADD, SSA_FLOAT_SUBTRACT, SSA_FLOAT_MULTIPLY, SSA_FLOAT_DIVIDE}},
    {"add-negation", add_negation, {SSA_FLOAT_ADD, SSA_FLOAT_SUBTRACT}},
    {"negate-constant-instead", negate_constant_instead, {SSA_FLOAT_MULTIPLY}},
    {"absolute-ignores-sign", absolute_ignores_sign, {SSA_FLOAT_ABSOLUTE}},
    {"divide-by-constant", divide_by_constant, {SSA_FLOAT_DIVIDE}},
    {"compare-singles", compare_singles, {SSA_COMPARE}},
    {"operate-on-singles", operate_on_singles, {SSA_FLOAT_RESIZE}},
    {"narrow-choice", narrow_choice, {SSA_SELECT}},
    {"round-single", round_single, {SSA_FLOAT_ROUND, SSA_FLOAT_TO_SIGNED, SSA_FLOAT_TO_UNSIGNED}},
    {0},
};
