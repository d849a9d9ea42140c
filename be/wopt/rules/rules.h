// Rewrite rules: each looks at one instruction and its operands, and never makes the code worse.
#pragma once

#include "be/wopt/ssa/builder.h"

// A rule returns as improve() does. A commutative operation's constant is already on the right.
typedef struct {
    const char *name;
    Value *(*apply)(Builder *builder, Value *value);
    SsaOpcode opcodes[14]; // Those it is tried on, up to the first zero.
} Rule;

// Each ends with an empty row. Rules are tried in this order.
extern const Rule identity_rules[], arithmetic_rules[], bit_rules[], width_rules[],
    comparison_rules[], select_rules[], float_rules[], single_rules[], address_rules[];

Value *apply_rules(Builder *builder, Value *value);

// A simpler value that is there already and has the same `demanded` bits, or the value itself.
Value *strip_undemanded(Value *value, uint64_t demanded);

// If the value is `x ^ all ones`, x; else null.
static inline Value *negated_operand(const Value *value) {
    return value->opcode == SSA_XOR && is_number(operand(value, 1), -1) ? operand(value, 0) : NULL;
}

// Changes one operand in place, for a rule to return. The result must stay the same.
static inline Value *with_operand(Value *value, uint32_t index, Value *replacement) {
    if (operand(value, index) == replacement)
        return NULL;
    change_operand(value, index, replacement);
    return value;
}
