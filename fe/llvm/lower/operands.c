// Operands: the function's named values, globals and constants.
#include "fe/llvm/lower/lower.h"
#include "fe/llvm/read/literals.h"

typedef struct {
    Value value;
    Token early_use; // Set while it has been used, but not defined.
    Value refined;   // It stands for the value in the rest of one block.
    uint32_t refined_in;
} Local;

static Map locals;
static VECTOR(Local *) used_early;

void begin_locals(void) {
    locals = (Map){0};
    used_early = (__typeof__(used_early)){0};
}

// Blocks may stand in any order, so a use can come before its definition in the text. It then
// chooses the pseudo-registers, and the definition fills them.
static Value read_local(IrType *type) {
    Token name = take(TOKEN_LOCAL, "a value");
    Local *local = map_get(&locals, token_key(name)).pointer;
    if (!local) {
        local = NEW(&lowering.scratch, Local);
        *local = (Local){.value = unset_registers(type), name};
        map_at(&lowering.scratch, &locals, token_key(name))->pointer = local;
        PUSH(&lowering.scratch, used_early, local);
    }
    bool is_refined = local->refined_in == ENTRY_BLOCK ||
                      (local->refined_in && local->refined_in == lowering.block_number);
    return is_refined ? local->refined : local->value;
}

// Only the entry block is known to run before all others.
void refine_local(Token name, Value value) {
    Local *local = map_get(&locals, token_key(name)).pointer;
    local->refined = value;
    local->refined_in = lowering.block_number;
}

void define_local(uint64_t key, Value value) {
    MapValue *entry = map_at(&lowering.scratch, &locals, key);
    Local *local = entry->pointer;
    if (!local) {
        local = entry->pointer = NEW(&lowering.scratch, Local);
        local->value = value;
        return;
    }
    if (!local->early_use.kind)
        fail("this value is defined twice");
    local->early_use = (Token){0};
    assign(local->value, value);
}

void check_locals(void) {
    FOR_EACH(local, used_early)
        if ((*local)->early_use.kind) {
            reader.statement = (*local)->early_use;
            fail("'%%%s' is not defined", token_name(reader.statement));
        }
}

static Value value_with_bits(IrType *type, const Bits *bits) {
    Value value = new_value(type);
    for (uint64_t index = 0; index < type->part_count; index++)
        value.parts[index] = number(part_type(type), bits->words[index]);
    return value;
}

// { OPERANDS } | <{ OPERANDS }> | [ OPERANDS ] | < OPERANDS > | c"TEXT" | splat ( OPERAND )
static Value read_composite(IrType *type) {
    new_value(type); // It refuses one that is too large.
    Values items = {0};
    if (take_word("splat")) {
        expect_sign('(');
        Value element = read_operand();
        expect_sign(')');
        while (type->kind == IR_VECTOR && items.count < type->count)
            PUSH(&lowering.scratch, items, element);
    } else if (take_word("c")) {
        Name text = token_name(take(TOKEN_STRING, "a string"));
        for (uint32_t index = 0; index < name_length(text); index++)
            PUSH(&lowering.scratch, items, integer_value(integer_type(8), text[index]));
    } else {
        expect_opening(type);
        while (items.count < type->count) {
            if (items.count)
                expect_sign(',');
            PUSH(&lowering.scratch, items, read_operand());
        }
        expect_closing(type);
    }
    if (items.count != type->count)
        fail("the constant does not have as many elements as its type");
    return composite_of(type, items.items);
}

static Value read_constant(IrType *type) {
    Bits bits;
    if (at(TOKEN_GLOBAL))
        return address_of_global(take(TOKEN_GLOBAL, "a value"), type);
    if (take_literal(type, &bits))
        return value_with_bits(type, &bits);
    // Any value will do for the last two.
    if ((type->kind == IR_POINTER && take_word("null")) || take_word("zeroinitializer") ||
        take_word("undef") || take_word("poison"))
        return zero_value(type);
    if (at_constant_expression())
        return read_constant_expression();
    if (is_aggregate(type) || type->kind == IR_VECTOR)
        return read_composite(type);
    new_value(type); // It says so if the type is at fault.
    fail_expecting("a value that is supported");
}

Value read_value(IrType *type) {
    enter_nesting();
    Value value = at(TOKEN_LOCAL) ? read_local(type) : read_constant(type);
    leave_nesting();
    require_type(value, type);
    return value;
}

Value read_operand(void) {
    return read_value(read_type());
}
