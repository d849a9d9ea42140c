// `long double` in nvcc's lowered C. It is computed as a double, as nvcc does. In memory it keeps
// the host's 80-bit format, so that host and device can share it.
#include "fe/c/check/build.h"

static Expression *with_operands(const Expression *operation, CType *type) {
    Expression *copy = make_node(operation->kind, type, as_double(operation->left),
                                 operation->right ? as_double(operation->right) : NULL);
    copy->opr = operation->opr;
    copy->position = operation->position;
    return copy;
}

Expression *as_double(Expression *value) {
    CType *type = float_type(RANK_DOUBLE);
    if (!is_long_double(value->type))
        return convert(value, type);
    if (value->kind == EXPRESSION_FLOAT)
        return make_float(type, (double)value->real, value->position);
    if (value->kind == EXPRESSION_CONVERT && !(value->left->type->qualifiers & QUALIFIER_VOLATILE))
        return as_double(value->left);
    if (value->kind == EXPRESSION_UNARY || value->kind == EXPRESSION_BINARY)
        return with_operands(value, type);
    Expression *bits =
        make_node(EXPRESSION_REINTERPRET, integer_type(RANK_INT128, true), value, NULL);
    return build_library_call("__double_from_extended", LIST(bits), value->position);
}

Expression *expand_long_double(Expression *operation) {
    if (operation->kind == EXPRESSION_COMPARE)
        return with_operands(operation, operation->type);
    if (!is_long_double(operation->type))
        return convert(as_double(operation->left), operation->type);
    Expression *bits = build_library_call("__extended_from_double", LIST(as_double(operation)),
                                          operation->position);
    return make_node(EXPRESSION_REINTERPRET, operation->type->plain, bits, NULL);
}
