// __builtin_add_overflow and its kin. The exact result is computed in a type that is wide enough
// for it, and has overflowed if narrowing changes it.
#include "fe/c/check/build.h"

static CType *exact_type(Operator opr, const CType *left, const CType *right) {
    bool is_small = left->bits <= 32 && right->bits <= 32;
    bool is_unsigned = opr == OPR_MPY && left->is_unsigned && right->is_unsigned;
    return integer_type(is_small ? RANK_LONG_LONG : RANK_INT128, is_unsigned);
}

static Expression *is_below_zero(Expression *value) {
    return build_binary(OPR_LT, value, make_int(0, value->position), value->position);
}

Expression *build_overflow_check(Operator opr, Expression *left, Expression *right,
                                 Expression *target, const Expression *model, Position position) {
    CType *type = target ? build_dereference(target, position)->type : model->type;
    const CType *involved[] = {left->type, right->type, type};
    for (size_t index = 0; index < COUNT_OF(involved); index++)
        if (!is_integer(involved[index]) || is_int128(involved[index]))
            fail(position, "an overflow check needs integers of at most 64 bits");
    CType *wide = exact_type(opr, left->type, right->type);
    Expression *effects = NULL;
    Expression *exact =
        hold(build_binary(opr, convert(left, wide), convert(right, wide), position), &effects);
    Expression *narrow = hold(convert(exact, type), &effects);
    if (target)
        effects = make_sequence(
            effects, build_assignment(build_dereference(target, position), narrow, position));
    Expression *differs = build_binary(
        OPR_BIOR, build_binary(OPR_NE, convert(narrow, wide), exact, position),
        build_binary(OPR_NE, is_below_zero(narrow), is_below_zero(exact), position), position);
    return make_sequence(effects, convert(differs, types.boolean));
}
