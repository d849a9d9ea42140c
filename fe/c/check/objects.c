// The operators that name or change objects.
#include "fe/c/audit/audit.h"
#include "fe/c/check/build.h"
#include "fe/c/check/layout.h"

Expression *build_address(Expression *object, Position position) {
    if (bit_field_of(object))
        fail(position, "a bit-field has no address");
    if (!object->is_lvalue && !is_function(object->type) && !front.reads_lowered_code)
        fail(position, "'&' needs an object, not a value");
    Expression *address = make_node(EXPRESSION_ADDRESS, pointer_to(object->type), object, NULL);
    address->position = position;
    return address;
}

Expression *build_dereference(Expression *pointer, Position position) {
    pointer = value_of(pointer);
    if (!is_pointer(pointer->type))
        fail(position, "'%s' is not a pointer", type_text(pointer->type->plain));
    Expression *object = make_node(EXPRESSION_DEREFERENCE, pointer->type->target, pointer, NULL);
    object->is_lvalue = !is_function(object->type);
    object->position = position;
    return object;
}

Expression *build_subscript(Expression *left, Expression *right, Position position) {
    if (is_vector(left->type))
        left = make_part(left, array_of(left->type->target, left->type->count, position), 0);
    left = value_of(left);
    right = value_of(right);
    if (!is_pointer(left->type) && !is_pointer(right->type))
        fail(position, "'%s' is not an array or a pointer", type_text(left->type->plain));
    if (!is_integer(left->type) && !is_integer(right->type))
        fail(position, "an index must be an integer");
    return build_dereference(build_binary(OPR_ADD, left, right, position), position);
}

Expression *build_member(Expression *record, const Identifier *name, Position position) {
    CType *type = record->type;
    // The prelude computes with 128-bit integers through their halves.
    if (!is_record(type) && !is_int128(type))
        fail(position, "'%s' is not a struct or union, so it has no member '%s'",
             type_text(type->plain), name->name);
    require_complete(type, position);
    for (;;) {
        const Member *member = find_member(record->type->record, name);
        const Member *whole = member ? NULL : find_flattened_anonymous(record->type->record, name);
        if (whole)
            return make_part(record, whole->type, whole->offset);
        if (!member)
            fail(position, "'%s' has no member '%s'", type_text(type->plain), name->name);
        record = make_part(record, member->type, member->offset);
        record->member = member;
        record->position = position;
        if (member->name)
            return record;
    }
}

Expression *build_complex_part(Expression *value, bool is_imaginary, Position position) {
    CType *part = value->type->target;
    if (is_complex(value->type))
        return make_part(value, part, is_imaginary ? part->size : 0);
    if (!is_real(value->type))
        fail(position, "'%s' is not a number", type_text(value->type->plain));
    if (!is_imaginary)
        return value;
    return make_sequence(value_of(value), convert(make_int(0, position), value->type));
}

void require_modifiable(const Expression *target, Position position) {
    CType *type = target->type;
    if (!target->is_lvalue || is_array(type))
        fail(position,
             is_array(type) ? "an array cannot be assigned" : "a value cannot be assigned");
    require_complete(type, position);
    // nvcc's output constructs const objects by assigning to them.
    if (!front.reads_lowered_code && ((type->qualifiers & QUALIFIER_CONST) ||
                                      (is_record(type) && type->record->has_const_member)))
        fail(position, "a const object cannot be assigned");
}

Expression *build_assignment(Expression *target, Expression *value, Position position) {
    require_modifiable(target, position);
    value = convert_as_assigned(value, target->type, "an assignment");
    if (target->kind == EXPRESSION_ENTITY) {
        target->entity->value = value;
        target->entity->assignment_count++;
    }
    Expression *assignment = make_assignment(target, value);
    assignment->position = position;
    return assignment;
}

Expression *build_update(Operator opr, Expression *target, Expression *operand, bool is_postfix,
                         Position position) {
    require_modifiable(target, position);
    Expression *effects = NULL;
    operand = value_of(operand);
    note_update(opr, target, operand);
    // The right side runs first, as with nvcc. A tall one must be free to move out.
    if (operand->has_effects || target->has_effects || is_tall(operand))
        operand = hold(operand, &effects);
    Expression *current = make_node(EXPRESSION_CURRENT, target->type->plain, target, NULL);
    current->has_effects = false;
    Expression *value = build_binary(opr, current, operand, position);
    // Lowered C has no cast here, though the operation may be wider than its target.
    value = front.reads_lowered_code ? convert(value, target->type)
                                     : convert_as_assigned(value, target->type, "an assignment");
    Expression *update = make_assignment(target, value);
    update->kind = EXPRESSION_UPDATE;
    update->gives_old_value = is_postfix;
    update->position = position;
    return effects ? make_sequence(effects, value_of(update)) : update;
}
