// The initial bytes and addresses of static variables.
#include "fe/c/lower/lower.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_INITIALIZED_SIZE = 1 << 29 };

typedef struct {
    Initializer *result;
    uint64_t written; // Nothing is stored from here on.
    Position position;
} Data;

static uint8_t *reach(Data *data, uint64_t offset, uint64_t size) {
    if (offset + size > LARGEST_INITIALIZED_SIZE)
        fail(data->position, "an initializer is larger than the limit of %d MiB",
             LARGEST_INITIALIZED_SIZE >> 20);
    RESERVE(&lowering.module->arena, data->result->bytes, offset + size + 1);
    data->result->bytes.count = MAX(data->result->bytes.count, offset + size);
    return data->result->bytes.items + offset;
}

static void erase(Data *data, uint64_t offset, uint64_t size) {
    Initializer *result = data->result;
    if (offset < data->written) {
        uint32_t kept = 0;
        FOR_EACH(relocation, result->relocations)
            if (relocation->offset >= offset + size ||
                relocation->offset + front.pointer_size <= offset)
                result->relocations.items[kept++] = *relocation;
        result->relocations.count = kept;
        if (offset < result->bytes.count)
            memset(result->bytes.items + offset, 0, MIN(size, result->bytes.count - offset));
    }
    data->written = MAX(data->written, offset + size);
}

static void write_bits(Data *data, uint64_t offset, const Member *field, Integer value) {
    uint8_t *bytes = reach(data, offset, (field->first_bit + field->width + 7) / 8);
    for (uint64_t bit = field->first_bit; bit < field->first_bit + field->width; bit++, value >>= 1)
        bytes[bit / 8] = (bytes[bit / 8] & ~(1u << bit % 8)) | (value & 1) << bit % 8;
    data->written = MAX(data->written, data->result->bytes.count);
}

static void write_number(Data *data, uint64_t offset, const CType *type, Constant number) {
    Integer bits =
        is_float(type) ? float_bits(number.real, number.is_signalling, type) : number.integer;
    uint8_t *bytes = bits ? reach(data, offset, type->size) : NULL;
    for (unsigned index = 0; bytes && index < type->size; index++)
        bytes[index] = bits >> 8 * index;
}

static void write_scalar(Data *data, uint64_t offset, const InitialValue *value) {
    const CType *type = value->type;
    Constant constant;
    if (!is_scalar(type) || !evaluate(value->value, &constant) ||
        (constant.base && value->bit_field))
        fail(value->value->position, "a static variable's initializer must be constant");
    if (constant.integer || constant.real != 0 || constant.imaginary != 0)
        require_supported(type, value->value->position);
    if (value->bit_field) {
        write_bits(data, offset, value->bit_field, constant.integer);
    } else if (constant.base) {
        Relocation relocation = {offset, lower_symbol(constant.base),
                                 sign_extend(constant.integer, 8 * front.pointer_size)};
        PUSH(&lowering.module->arena, data->result->relocations, relocation);
    } else if (is_complex(type)) {
        type = type->target;
        write_number(data, offset, type, constant);
        write_number(data, offset + type->size, type,
                     (Constant){.integer = constant.imaginary_integer, .real = constant.imaginary});
    } else {
        write_number(data, offset, type, constant);
    }
}

// The string, compound literal or const variable that an aggregate value is a copy of, or null.
static const Entity *copied_entity(const Expression *value) {
    if (is_scalar(value->type))
        return NULL;
    while (value->kind == EXPRESSION_REINTERPRET ||
           (value->kind == EXPRESSION_CONVERT && value->left->type->plain == value->type))
        value = value->left;
    if (value->kind != EXPRESSION_ENTITY && value->kind != EXPRESSION_INITIALIZE)
        return NULL;
    const Entity *entity = value->entity;
    bool is_fixed = !entity->name || (entity->type->qualifiers & QUALIFIER_CONST);
    return entity->text || (entity->initializer && is_fixed) ? entity : NULL;
}

static void write_entity(Data *data, uint64_t offset, const Entity *entity, uint64_t size) {
    if (entity->text) {
        size = MIN(size, name_length(entity->text));
        memcpy(reach(data, offset, size), entity->text, size);
        return;
    }
    enter_nesting(entity->position);
    FOR_EACH(value, entity->initializer->values) {
        if (!value->bit_field)
            erase(data, offset + value->offset, size_of(value->type));
        const Entity *source = value->value ? copied_entity(value->value) : NULL;
        if (source)
            write_entity(data, offset + value->offset, source, size_of(value->type));
        else if (value->value)
            write_scalar(data, offset + value->offset, value);
    }
    leave_nesting();
}

static int compare_relocations(const void *first, const void *second) {
    uint64_t left = ((const Relocation *)first)->offset,
             right = ((const Relocation *)second)->offset;
    return (left > right) - (left < right);
}

Initializer *lower_static_data(const Entity *variable) {
    if ((!variable->initializer && !variable->text) ||
        (variable->attributes.flags & ATTRIBUTE_SHARED))
        return NULL;
    Initializer *result = NEW(&lowering.module->arena, Initializer);
    write_entity(&(Data){result, 0, variable->position}, 0, variable, size_of(variable->type));
    if (result->relocations.count)
        qsort(result->relocations.items, result->relocations.count, sizeof(Relocation),
              compare_relocations);
    return result;
}
