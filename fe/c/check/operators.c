// The operators that take values and give a value.
#include "fe/c/check/build.h"
#include "fe/c/check/constants.h"

static const char *const spellings[OPERATOR_COUNT] = {
    [OPR_NEG] = "-",  [OPR_BNOT] = "~", [OPR_ADD] = "+",  [OPR_SUB] = "-",   [OPR_MPY] = "*",
    [OPR_DIV] = "/",  [OPR_REM] = "%",  [OPR_SHL] = "<<", [OPR_ASHR] = ">>", [OPR_BAND] = "&",
    [OPR_BIOR] = "|", [OPR_BXOR] = "^", [OPR_EQ] = "==",  [OPR_NE] = "!=",   [OPR_LT] = "<",
    [OPR_LE] = "<=",  [OPR_GT] = ">",   [OPR_GE] = ">="};

static Expression *make_operation(ExpressionKind kind, Operator opr, CType *type, Expression *left,
                                  Expression *right, Position position) {
    Expression *node = make_node(kind, type, left, right);
    node->opr = opr;
    node->position = position;
    return fold(node);
}

static bool is_shift(Operator opr) {
    return opr == OPR_SHL || opr == OPR_ASHR;
}

static bool suits(Operator opr, const CType *type) {
    type = is_vector(type) ? type->target : type;
    switch (opr) {
    case OPR_BNOT: return is_integer(type) || is_complex(type);
    case OPR_REM:
    case OPR_SHL:
    case OPR_ASHR:
    case OPR_BAND:
    case OPR_BIOR:
    case OPR_BXOR: return is_integer(type);
    case OPR_LT:
    case OPR_LE:
    case OPR_GT:
    case OPR_GE: return is_real(type);
    default: return is_arithmetic(type);
    }
}

Expression *build_unary(Operator opr, Expression *operand, Position position) {
    if (opr == OPR_LNOT)
        return make_operation(EXPRESSION_UNARY, opr, types.signed_int, build_test(operand), NULL,
                              position);
    operand = promote(operand);
    if (!suits(opr, operand->type))
        fail(position, "'%s' cannot be applied to '%s'", spellings[opr], type_text(operand->type));
    return make_operation(EXPRESSION_UNARY, opr, operand->type->plain, operand, NULL, position);
}

Expression *build_plus(Expression *operand, Position position) {
    operand = promote(operand);
    if (!suits(OPR_NEG, operand->type))
        fail(position, "'+' cannot be applied to '%s'", type_text(operand->type));
    return build_cast(operand, operand->type, position);
}

Expression *build_size(CType *type, Position position) {
    if (type->size_variable)
        return make_reference(type->size_variable, position);
    if (!is_void(type))
        require_complete(type, position);
    return make_size(size_of(type), position);
}

static Expression *build_step(Expression *pointer, Expression *index, bool backward,
                              Position position) {
    Expression *size = build_size(pointer->type->target, position);
    index = promote(index);
    if (is_int128(index->type))
        index = convert(index, types.difference);
    if (size->kind != EXPRESSION_INTEGER)
        index = build_binary(OPR_MPY, convert(index, types.size), size, position);
    Expression *step = make_node(EXPRESSION_STEP, pointer->type->plain, pointer, index);
    step->scale = size->kind == EXPRESSION_INTEGER ? (int64_t)size->integer : 1;
    step->scale = backward ? -step->scale : step->scale;
    step->position = position;
    return fold(step);
}

static Expression *build_distance(Expression *left, Expression *right, Position position) {
    Expression *size = convert(build_size(left->type->target, position), types.difference);
    Expression *bytes =
        build_binary(OPR_SUB, convert(left, types.size), convert(right, types.size), position);
    bytes = convert(bytes, types.difference);
    if (size->kind != EXPRESSION_INTEGER || !is_power_of_two(size->integer))
        return build_binary(OPR_DIV, bytes, size, position);
    // The division is exact, so it needs no rounding toward zero.
    int shift = (int)trailing_zeros(size->integer);
    return shift ? build_binary(OPR_ASHR, bytes, make_int(shift, position), position) : bytes;
}

static Expression *build_pointer_comparison(Operator opr, Expression *left, Expression *right,
                                            Position position) {
    const Expression *other = is_pointer(left->type) ? right : left;
    if (!is_pointer(other->type) && !is_null_constant(other))
        warn(position, "a pointer is compared with an integer");
    CType *type = (other == right ? left : right)->type;
    left = is_pointer(left->type) ? left : convert(left, type);
    right = is_pointer(right->type) ? right : convert(right, type);
    return make_operation(EXPRESSION_COMPARE, opr, types.signed_int, left, right, position);
}

// Each of these three returns null if the operands do not suit the operator.
static Expression *build_on_pointers(Operator opr, Expression *left, Expression *right,
                                     Position position) {
    CType *first = left->type, *second = right->type;
    if (!(is_pointer(first) || is_integer(first)) || !(is_pointer(second) || is_integer(second)))
        return NULL;
    if (operator_is_comparison(opr))
        return build_pointer_comparison(opr, left, right, position);
    if ((opr == OPR_ADD || opr == OPR_SUB) && is_integer(second))
        return build_step(left, right, opr == OPR_SUB, position);
    if (opr == OPR_ADD && is_integer(first)) {
        Expression *effects = NULL;
        if (left->has_effects || right->has_effects) // The left operand runs first.
            left = hold(left, &effects);
        return make_sequence(effects, build_step(right, left, false, position));
    }
    if (opr == OPR_SUB && is_pointer(first) && size_of(first->target) == size_of(second->target))
        return build_distance(left, right, position);
    return NULL;
}

static Operator signed_operator(Operator opr, const CType *type) {
    return opr == OPR_ASHR && type->is_unsigned ? OPR_LSHR : opr;
}

static Expression *build_on_vectors(Operator opr, Expression *left, Expression *right,
                                    Position position) {
    CType *type = (is_vector(left->type) ? left : right)->type->plain;
    const CType *other = (is_vector(left->type) ? right : left)->type;
    if (is_vector(other) ? other->size != type->size || other->count != type->count ||
                               other->target->kind != type->target->kind
                         : !is_real(other))
        return NULL;
    left = convert(left, type);
    right = convert(right, type);
    if (operator_is_comparison(opr))
        type = vector_of(integer_of_size(type->target->size, false), type->size, position);
    return make_operation(operator_is_comparison(opr) ? EXPRESSION_COMPARE : EXPRESSION_BINARY, opr,
                          type, left, right, position);
}

static Expression *build_on_numbers(Operator opr, Expression *left, Expression *right,
                                    Position position) {
    if (!suits(opr, left->type) || !suits(opr, right->type))
        return NULL;
    if (is_vector(left->type) || is_vector(right->type))
        return build_on_vectors(opr, left, right, position);
    if (is_shift(opr)) {
        left = promote(left);
        right = promote(right);
        return make_operation(
            EXPRESSION_BINARY, signed_operator(opr, left->type), left->type->plain, left,
            right->type->size > 4 ? convert(right, types.unsigned_int) : right, position);
    }
    CType *type = common_arithmetic_type(left->type, right->type);
    left = convert(left, type);
    right = convert(right, type);
    if (operator_is_comparison(opr))
        return make_operation(EXPRESSION_COMPARE, opr, types.signed_int, left, right, position);
    return make_operation(EXPRESSION_BINARY, opr, type, left, right, position);
}

static Expression *build_logical(Operator opr, Expression *left, Expression *right,
                                 Position position) {
    left = build_test(left);
    right = build_test(right);
    if (left->kind == EXPRESSION_INTEGER && (left->integer != 0) == (opr == OPR_CIOR))
        return make_int(opr == OPR_CIOR, position);
    return make_operation(EXPRESSION_LOGICAL, opr, types.signed_int, left, right, position);
}

Expression *build_binary(Operator opr, Expression *left, Expression *right, Position position) {
    if (opr == OPR_CAND || opr == OPR_CIOR)
        return build_logical(opr, left, right, position);
    left = value_of(left);
    right = value_of(right);
    Expression *result = is_pointer(left->type) || is_pointer(right->type)
                             ? build_on_pointers(opr, left, right, position)
                             : build_on_numbers(opr, left, right, position);
    if (!result)
        fail(position, "'%s' cannot be applied to '%s' and '%s'", spellings[opr],
             type_text(left->type->plain), type_text(right->type->plain));
    return result;
}

static CType *common_pointer_type(const Expression *left, const Expression *right) {
    if (!is_pointer(left->type) || is_null_constant(left))
        return (is_pointer(right->type) ? right : left)->type->plain;
    if (!is_pointer(right->type) || is_null_constant(right))
        return left->type->plain;
    CType *first = left->type->target, *second = right->type->target;
    CType *target = are_compatible(first->plain, second->plain)
                        ? composite_type(first->plain, second->plain)
                        : types.nothing;
    if (first->alignment || second->alignment)
        target = realigned(target, MIN(alignment_of(first), alignment_of(second)));
    return pointer_to(qualified(target, first->qualifiers | second->qualifiers));
}

static CType *conditional_type(const Expression *left, const Expression *right, Position position) {
    CType *first = left->type->plain, *second = right->type->plain;
    if (is_void(first) || is_void(second))
        return types.nothing;
    if (first == types.absent || second == types.absent)
        return first == types.absent ? second : first;
    if (is_arithmetic(first) && is_arithmetic(second))
        return common_arithmetic_type(first, second);
    if ((is_pointer(first) || is_integer(first)) && (is_pointer(second) || is_integer(second)))
        return common_pointer_type(left, right);
    if (!are_compatible(first, second))
        fail(position, "the arms of '?:' have the types '%s' and '%s'", type_text(first),
             type_text(second));
    return first;
}

Expression *build_conditional(Expression *test, Expression *left, Expression *right,
                              Position position) {
    test = build_test(test);
    left = value_of(left);
    right = value_of(right);
    CType *type = conditional_type(left, right, position);
    if (test->kind == EXPRESSION_INTEGER)
        return build_cast(test->integer ? left : right, type, position);
    Expression *node =
        make_node(EXPRESSION_CONDITIONAL, type, convert(left, type), convert(right, type));
    node->test = test;
    node->has_effects |= test->has_effects;
    set_height(node);
    node->position = position;
    return node;
}

Expression *build_complex(Expression *real, Expression *imaginary) {
    return make_node(EXPRESSION_COMPLEX, complex_of(real->type), real, imaginary);
}
