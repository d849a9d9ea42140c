// The initial bytes and addresses of global variables. A scalar is lowered as an operand is, and
// must fold to a number or to an address.
#include "fe/llvm/lower/lower.h"
#include "fe/llvm/read/literals.h"

enum { LARGEST_INITIALIZED_SIZE = 1 << 29 };

// Zeros at the end need not be kept.
static void write_bytes(Initializer *data, uint64_t offset, const void *source, uint64_t size) {
    const uint8_t *bytes = source;
    while (size && !bytes[size - 1])
        size--;
    if (!size)
        return;
    if (offset + size > LARGEST_INITIALIZED_SIZE)
        fail("an initializer is larger than the limit of %d MiB", LARGEST_INITIALIZED_SIZE >> 20);
    RESERVE(&lowering.module->arena, data->bytes, offset + size);
    memcpy(data->bytes.items + offset, bytes, size);
    data->bytes.count = offset + size;
}

static void write_word(Initializer *data, uint64_t offset, uint64_t word) {
    uint8_t bytes[sizeof word];
    for (size_t index = 0; index < sizeof word; index++)
        bytes[index] = word >> 8 * index;
    write_bytes(data, offset, bytes, sizeof word);
}

static void write_expression(Initializer *data, uint64_t offset, IrType *type) {
    Value value = read_value(type);
    unsigned size = mtype_size(part_type(type));
    for (uint64_t index = 0; index < type->part_count; index++, offset += size) {
        const Node *part = value.parts[index];
        if (part->opr == OPR_LDA && !is_window(type->space) && type->bits >= 64)
            PUSH(&lowering.module->arena, data->relocations,
                 (Relocation){offset, part->symbol, part->value});
        else if (part->opr == OPR_INTCONST || part->opr == OPR_CONST)
            write_word(data, offset, part->value & low_mask(8 * size));
        else
            fail("an initializer can hold only numbers and generic or global addresses");
    }
}

static void write_constant(Initializer *data, uint64_t offset, IrType *type);

static void write_members(Initializer *data, uint64_t offset, const IrType *type) {
    if (type->element == integer_type(8) && take_word("c")) {
        Name text = token_name(take(TOKEN_STRING, "a string"));
        if (name_length(text) != type->count)
            fail("the string does not have as many bytes as its type");
        write_bytes(data, offset, text, type->count);
        return;
    }
    expect_opening(type);
    for (uint64_t index = 0; index < type->count; index++) {
        if (index)
            expect_sign(',');
        require_type((Value){.type = read_type()}, member_type(type, index));
        write_constant(data, offset + member_offset(type, index), member_type(type, index));
    }
    expect_closing(type);
}

static bool take_undefined(void) {
    return take_word("undef") || take_word("poison");
}

static void write_constant(Initializer *data, uint64_t offset, IrType *type) {
    Bits bits;
    if (take_undefined() || take_word("zeroinitializer") || take_word("null"))
        return;
    if (is_aggregate(type))
        write_members(data, offset, type);
    else if (take_literal(type, &bits))
        for (uint64_t index = 0; index < type->part_count; index++)
            write_word(data, offset + 8 * index, bits.words[index]);
    else
        write_expression(data, offset, type);
}

Initializer *lower_initializer(const Global *variable) {
    Initializer *data = NEW(&lowering.module->arena, Initializer);
    Bookmark bookmark = visit(variable->start);
    reader.token = variable->contents;
    if (variable->space == SPACE_SHARED && !take_undefined())
        fail("the shared variable '%s' cannot have an initializer", variable->name);
    if (variable->space != SPACE_SHARED) {
        Function nowhere = {.entry = &(Node){0}}; // For the code of what does not fold.
        lowering.function = &nowhere;
        lowering.arena = &nowhere.arena;
        lowering.block = node_block(lowering.arena);
        begin_locals();
        write_constant(data, 0, variable->type);
        arena_release(&nowhere.arena);
    }
    come_back(bookmark);
    bool is_zero = !data->bytes.count && !data->relocations.count;
    return is_zero && !variable->is_constant ? NULL : data;
}
