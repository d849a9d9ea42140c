// LLVM's types as WHIRL's, in memory and in calls.
#include "fe/llvm/lower/lower.h"

static TypeRef array_of(MachineType element, uint64_t size) {
    return module_array_of(lowering.module, scalar_type(element), size / mtype_size(element));
}

static void add_padding(Type *lowered, uint64_t start, uint64_t end) {
    if (start < end)
        PUSH(&lowering.module->arena, lowered->fields,
             (Field){.type = array_of(MTYPE_U1, end - start), .offset = start});
}

// The padding is listed too, so that a copy takes it along. clang gives a union the type of one of
// its members, and another's bytes may lie in that one's padding.
static TypeRef lower_struct(const IrType *type) {
    Type lowered = {.kind = KIND_STRUCT, MTYPE_M, .name = type->name, .size = type->size};
    uint64_t end = 0;
    for (uint32_t index = 0; index < type->count; index++) {
        Field field = {.type = memory_type(member_type(type, index)),
                       .offset = member_offset(type, index)};
        if (type->is_packed)
            field.type.log_alignment = 0;
        add_padding(&lowered, end, field.offset);
        PUSH(&lowering.module->arena, lowered.fields, field);
        end = field.offset + member_type(type, index)->size;
    }
    add_padding(&lowered, end, type->size);
    return module_add_type(lowering.module, lowered, type->alignment);
}

static TypeRef lower_type(IrType *type) {
    if (type->kind == IR_STRUCT)
        return lower_struct(type);
    if (type->kind == IR_ARRAY)
        return module_array_of(lowering.module, memory_type(type->element), type->count);
    if (type->kind == IR_POINTER && type->size == 8)
        return module_pointer_to(lowering.module, scalar_type(MTYPE_V));
    MachineType part = type->size < 4 || (type->kind == IR_POINTER)
                           ? mtype_integer(type->size, false)
                           : part_type(type);
    return is_scalar(type) && !is_wide(type) ? scalar_type(part) : array_of(part, type->size);
}

TypeRef memory_type(IrType *type) {
    if (!type->is_sized)
        fail("the type %s has no size", type_text(type));
    if (!type->lowered.index) {
        type->lowered = lower_type(type);
        type->lowered.log_alignment = trailing_zeros(type->alignment);
    }
    return type->lowered;
}

TypeRef passed_type(const Parameter *parameter) {
    IrType *type = parameter->type, *copied = parameter->attributes.by_value;
    if (copied) {
        require(type->kind == IR_POINTER, type);
        TypeRef lowered = memory_type(is_aggregate(copied) ? copied : array_type(copied, 1));
        if (parameter->attributes.alignment)
            lowered.log_alignment = trailing_zeros(parameter->attributes.alignment);
        return lowered;
    }
    if (type->kind == IR_VOID)
        return scalar_type(MTYPE_V);
    if (type->kind == IR_OTHER)
        fail("values of type %s are not supported on the GPU", type_text(type));
    if (type->kind == IR_POINTER)
        return memory_type(pointer_type(SPACE_GENERIC));
    bool is_signed = parameter->attributes.flags & IS_SIGN_EXTENDED && type->kind == IR_INTEGER;
    return is_signed && type->size < 4 ? scalar_type(mtype_integer(type->size, true))
                                       : memory_type(type);
}

// Equal signatures share one entry of the table.
TypeRef function_type(const Signature *signature) {
    static Map made;
    Type type = {.kind = KIND_FUNCTION,
                 MTYPE_V,
                 .flags = signature->is_variadic ? TYPE_IS_VARIADIC : 0,
                 .element = passed_type(&signature->result)};
    FOR_EACH(parameter, signature->parameters) {
        require(parameter->type->kind != IR_VOID, parameter->type);
        PUSH(&lowering.scratch, type.fields, (Field){.type = passed_type(parameter)});
    }
    if (signature->is_variadic)
        PUSH(&lowering.scratch, type.fields,
             (Field){.type = memory_type(pointer_type(SPACE_GENERIC))});
    uint32_t key = extend_sequence(extend_sequence(0, type.flags), type_key(type.element));
    FOR_EACH(field, type.fields)
        key = extend_sequence(key, type_key(field->type));
    MapValue *index = map_at(&reader.arena, &made, key);
    if (!index->number) {
        type.fields.capacity = type.fields.count;
        type.fields.items = arena_copy(&lowering.module->arena, type.fields.items,
                                       type.fields.count * sizeof(Field));
        index->number = module_add_type(lowering.module, type, 1).index;
    }
    return (TypeRef){.index = index->number};
}
