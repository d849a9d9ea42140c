// C's types as WHIRL's. A record that is only pointed to stays incomplete.
#include "fe/c/check/layout.h"
#include "fe/c/lower/lower.h"

static bool is_supported(const CType *type) {
    if (is_complex(type) || is_vector(type))
        type = type->target;
    return !is_float(type) || type->rank == RANK_FLOAT || type->rank == RANK_DOUBLE ||
           is_long_double(type);
}

void require_supported(const CType *type, Position position) {
    if (!is_supported(type))
        fail(position, "'%s' is not supported on the GPU", type_text(type->plain));
    if (type->qualifiers & QUALIFIER_ATOMIC)
        fail(position, "'_Atomic' objects are not supported; use CUDA's atomic functions");
}

MachineType memory_type(const CType *type) {
    if (is_void(type))
        return MTYPE_V;
    if (!fits_register(type) || !is_supported(type))
        return MTYPE_M;
    if (is_float(type))
        return type->size == 4 ? MTYPE_F4 : MTYPE_F8;
    return mtype_integer(type->size, !type->is_unsigned);
}

MachineType value_type(const CType *type) {
    return mtype_promoted(memory_type(type));
}

TypeRef byte_array_type(uint64_t size) {
    static Map made;
    Module *module = lowering.module;
    MapValue *index = map_at(&front.arena, &made, size);
    if (!index->number)
        index->number = module_array_of(module, scalar_type(MTYPE_U1), size).index;
    return (TypeRef){.index = index->number};
}

static uint32_t declare_record(Record *record) {
    if (!record->lowered) {
        Type type = {.kind = KIND_STRUCT,
                     .mtype = MTYPE_M,
                     .flags = TYPE_IS_INCOMPLETE,
                     .name = record->tag ? record->tag->name : NULL};
        record->lowered = module_add_type(lowering.module, type, 1).index;
    }
    return record->lowered;
}

static void add_bit_units(Type *type, const Member *field) {
    for (uint64_t bit = field->first_bit; bit < field->first_bit + field->width;) {
        BitUnit unit = unit_holding(field, bit);
        TypeRef unit_type = scalar_type(mtype_integer(unit.size, false));
        unit_type.qualifiers = field->type->qualifiers & QUALIFIER_VOLATILE;
        if (!type->fields.count || LAST(type->fields).offset != unit.offset ||
            LAST(type->fields).type.index != unit_type.index)
            PUSH(&lowering.module->arena, type->fields,
                 (Field){field->name ? field->name->name : NULL, unit_type, unit.offset});
        bit = 8 * (unit.offset + unit.size);
    }
}

static uint32_t define_record(Record *record) {
    uint32_t index = declare_record(record);
    if (record->has_lowered_members || !is_complete(record->type))
        return index;
    record->has_lowered_members = true;
    Type type = lowering.module->types.items[index];
    type.flags = record->keyword == TOKEN_UNION ? TYPE_IS_UNION : 0;
    type.size = record->size;
    FOR_EACH(member, record->members) {
        if (member->is_bit_field) {
            add_bit_units(&type, member);
            continue;
        }
        TypeRef member_type = lower_type(member->type);
        member_type.log_alignment = trailing_zeros(member->alignment);
        PUSH(&lowering.module->arena, type.fields,
             (Field){member->name ? member->name->name : NULL, member_type, member->offset});
    }
    lowering.module->types.items[index] = type;
    return index;
}

// A pointer to a function or an array is written as one to void, which keeps types from
// dragging in others that nothing needs.
static TypeRef lower_pointer(CType *target) {
    TypeRef lowered = scalar_type(MTYPE_V);
    if (is_record(target))
        lowered = (TypeRef){.index = declare_record(target->record),
                            .log_alignment = trailing_zeros(target->record->alignment)};
    else if (is_scalar(target))
        lowered = lower_type(target);
    lowered.qualifiers = innermost_element(target)->qualifiers & ~QUALIFIER_ATOMIC;
    return module_pointer_to(lowering.module, lowered);
}

static TypeRef lower_function_type(CType *function) {
    Module *module = lowering.module;
    Type type = {.kind = KIND_FUNCTION, .mtype = MTYPE_V, .element = lower_type(function->target)};
    FOR_EACH(parameter, function->parameters)
        PUSH(&module->arena, type.fields, (Field){.type = lower_type(*parameter)});
    if (function->is_variadic) {
        type.flags = TYPE_IS_VARIADIC;
        PUSH(&module->arena, type.fields, (Field){.type = lower_type(types.text)});
    }
    return module_add_type(module, type, 1);
}

static TypeRef lower_plain_type(CType *type) {
    if (is_pointer(type))
        return lower_pointer(type->target);
    if (is_function(type))
        return lower_function_type(type);
    if (is_array(type) || is_vector(type))
        return module_array_of(lowering.module, lower_type(type->target), MAX(type->count, 0));
    if (memory_type(type) != MTYPE_M)
        return scalar_type(memory_type(type));
    return type->record ? (TypeRef){.index = define_record(type->record)}
                        : byte_array_type(type->size);
}

TypeRef lower_type(CType *type) {
    if (!type->plain->lowered.index)
        type->plain->lowered = lower_plain_type(type->plain);
    TypeRef lowered = type->plain->lowered;
    lowered.log_alignment = trailing_zeros(alignment_of(type));
    lowered.qualifiers = innermost_element(type)->qualifiers & ~QUALIFIER_ATOMIC;
    return lowered;
}
