// Expression nodes, made with no checks.
#include "fe/c/check/build.h"
#include "fe/c/check/constants.h"
#include "fe/c/check/scope.h"

Expression *make_leaf(ExpressionKind kind, CType *type, Position position) {
    Expression *leaf = ALLOCATE(Expression);
    leaf->kind = kind;
    leaf->type = type;
    leaf->position = position;
    return leaf;
}

void set_height(Expression *node) {
    unsigned below = MAX(node->left->height, node->right ? node->right->height : 0);
    if (node->kind == EXPRESSION_CONDITIONAL && node->test)
        below = MAX(below, node->test->height);
    if (node->kind == EXPRESSION_CALL)
        FOR_EACH(argument, node->arguments)
            below = MAX(below, (*argument)->height);
    node->height = MIN(below + 1, UINT16_MAX);
}

Expression *make_node(ExpressionKind kind, CType *type, Expression *left, Expression *right) {
    Expression *node = make_leaf(kind, type, left->position);
    node->left = left;
    node->right = right;
    node->has_effects = left->has_effects || (right && right->has_effects);
    set_height(node);
    return node;
}

Expression *make_integer(CType *type, Integer value, Position position) {
    Expression *integer = make_leaf(EXPRESSION_INTEGER, type, position);
    integer->integer = wrap_to_type(value, type);
    return integer;
}

Expression *make_int(int value, Position position) {
    return make_integer(types.signed_int, value, position);
}

Expression *make_size(uint64_t value, Position position) {
    return make_integer(types.size, value, position);
}

Expression *make_float(CType *type, Real value, Position position) {
    Expression *real = make_leaf(EXPRESSION_FLOAT, type, position);
    real->real = value;
    return real;
}

Expression *make_string(CType *unit, Name text, Position position) {
    CType *type = array_of(unit, name_length(text) / unit->size + 1, position);
    Entity *string = new_entity(ENTITY_VARIABLE, NULL, type, position);
    string->duration = DURATION_STATIC;
    string->is_defined = true;
    string->text = text;
    return make_reference(string, position);
}

Expression *make_reference(Entity *entity, Position position) {
    Expression *reference = make_leaf(EXPRESSION_ENTITY, entity->type, position);
    reference->entity = entity;
    reference->is_lvalue = entity->kind == ENTITY_VARIABLE;
    return reference;
}

Expression *make_nothing(Position position) {
    return make_node(EXPRESSION_CONVERT, types.nothing, make_int(0, position), NULL);
}

Expression *make_temporary(CType *type, Position position) {
    Entity *temporary = new_entity(ENTITY_VARIABLE, NULL, type->plain, position);
    temporary->duration = fits_register(type) ? DURATION_REGISTER : DURATION_AUTOMATIC;
    temporary->is_defined = true;
    return make_reference(temporary, position);
}

Expression *make_part(Expression *whole, CType *type, uint64_t offset) {
    type = qualified(type, whole->type->qualifiers & ~QUALIFIER_RESTRICT);
    Expression *part = make_node(EXPRESSION_PART, type, whole, NULL);
    part->offset = offset;
    part->is_lvalue = whole->is_lvalue;
    return part;
}

Expression *make_assignment(Expression *target, Expression *value) {
    Expression *assignment = make_node(EXPRESSION_ASSIGN, target->type->plain, target, value);
    assignment->has_effects = true;
    return assignment;
}

Expression *make_sequence(Expression *first, Expression *second) {
    return first ? make_node(EXPRESSION_SEQUENCE, second->type, first, second) : second;
}

Expression *hold(Expression *value, Expression **effects) {
    if (value->kind == EXPRESSION_INTEGER && !is_int128(value->type))
        return value;
    Expression *temporary = make_temporary(value->type, value->position);
    *effects = make_sequence(*effects, make_assignment(temporary, value));
    return temporary;
}
