// Constant expressions.
#pragma once

#include "fe/c/check/tree.h"

// The expression's type says which fields count.
typedef struct Constant {
    Integer integer, imaginary_integer;
    Real real, imaginary;
    Entity *base;       // If not null, the value is its address plus `integer`.
    bool is_signalling; // The host would quieten such a NaN, so `real` holds its quiet form.
} Constant;

bool evaluate(const Expression *expression, Constant *result);
bool evaluate_integer(const Expression *expression, Integer *result);
Integer require_integer(const Expression *expression, const char *what);

// As in C++, a const scalar with a constant initializer is itself a constant.
void note_constant(Entity *variable);

// The node, or a literal if its operands are literals.
Expression *fold(Expression *node);

Integer wrap_to_type(Integer value, const CType *type);
Integer float_bits(Real value, bool is_signalling, const CType *type);

static inline bool is_negative(Integer value, const CType *type) {
    return !type->is_unsigned && (__int128)value < 0;
}
