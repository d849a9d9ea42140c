// Operations on complex numbers, vectors and 128-bit integers.
#include "fe/check/build.h"

Expression *expand_multipart(Expression *operation) {
    fail(operation->position, "arithmetic on this type is not supported");
}

Expression *build_vector_conversion(Expression *vector, CType *type, Position position) {
    fail(position, "converting '%s' to '%s' is not supported", type_text(vector->type),
         type_text(type));
}

Expression *build_shuffle(Expression *first, Expression *second, Expression *indexes) {
    (void)second, (void)indexes;
    fail(first->position, "'__builtin_shuffle' is not supported");
}

Expression *build_overflow_check(Operator opr, Expression *left, Expression *right,
                                 Expression *target, const Expression *model, Position position) {
    (void)opr, (void)left, (void)right, (void)target, (void)model;
    fail(position, "overflow checks are not supported");
}
