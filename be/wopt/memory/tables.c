// Turns a local table that is filled with constants, and then only read, into static data that all
// threads share. The fill must stand in one block, before every read, and nothing else may be done
// with the table's address, since each thread's copy would have had its own.

#include "be/wopt/passes.h"

#include <string.h>

enum { LARGEST_TABLE = 1 << 16 };

typedef struct {
    Values stores, loads, pointers;
} Table;

static bool collect_uses(SsaFunction *function, Value *address, uint64_t size, Table *table) {
    PUSH(function->scratch, table->pointers, address);
    while (table->pointers.count) {
        Value *pointer = POP(table->pointers);
        FOR_EACH_USE(use, pointer) {
            Value *user = use->user;
            bool is_plain = is_access(user) && !(user->effects & EFFECT_VOLATILE);
            if (use_index(use) != 0 || !(is_plain || user->opcode == SSA_STEP))
                return false;
            if (user->opcode == SSA_STORE &&
                (pointer != address || !is_constant(operand(user, 1)) || user->immediate < 0 ||
                 (uint64_t)user->immediate + mtype_size(user->memory_type) > size))
                return false;
            Values *list = user->opcode == SSA_STORE ? &table->stores
                           : is_plain                ? &table->loads
                                                     : &table->pointers;
            PUSH(function->scratch, *list, user);
        }
    }
    return table->stores.count && table->loads.count;
}

static bool is_in_table(const Value *access, const Value *address) {
    const Value *pointer = is_access(access) ? operand(access, 0) : NULL;
    while (pointer && pointer->opcode == SSA_STEP)
        pointer = operand(pointer, 0);
    return pointer == address;
}

// Runs the fill. Returns false if it is not complete before the first read.
static bool fill(const Table *table, const Value *address, uint8_t *bytes) {
    const Block *block = table->stores.items[0]->block;
    FOR_EACH(load, table->loads)
        if (!dominates(block, (*load)->block))
            return false;
    uint32_t remaining = table->stores.count;
    for (const Value *value = block->first; value && remaining; value = value->next) {
        if (!is_in_table(value, address))
            continue;
        if (value->opcode == SSA_LOAD)
            return false;
        memcpy(bytes + value->immediate, &operand(value, 1)->immediate,
               mtype_size(value->memory_type));
        remaining--;
    }
    return !remaining;
}

static bool make_static(SsaFunction *function, Value *address) {
    Module *module = function->module;
    const Symbol *local = symbol_at(function, address);
    uint64_t size = type_of(module, local->type)->size;
    Table table = {0};
    if (local->storage != STORAGE_AUTO || size > LARGEST_TABLE ||
        !collect_uses(function, address, size, &table))
        return false;
    Initializer *initializer = NEW(&module->arena, Initializer);
    RESERVE(&module->arena, initializer->bytes, size);
    initializer->bytes.count = size;
    if (!fill(&table, address, initializer->bytes.items) ||
        !transformation_allowed("making a table static"))
        return false;
    REMARK(REMARK_PASSED, module_place(module, local->position), "%s becomes static data",
           local->name);
    Symbol shared = *local;
    shared.storage = STORAGE_STATIC;
    shared.space = SPACE_GLOBAL;
    shared.flags = SYMBOL_READ_ONLY;
    shared.initializer = initializer;
    FOR_EACH(store, table.stores)
        erase_value(*store);
    replace_uses(address, address_of(function, module_add_symbol(module, shared), SPACE_GENERIC));
    return true;
}

bool make_tables_static(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    need_dominators(function);
    bool changed = false;
    for (uint32_t index = 1; index < function->whirl->locals.count; index++) {
        Value *address = existing_address(function, local_symbol(index), SPACE_GENERIC);
        changed |= address && address->uses && make_static(function, address);
    }
    return changed;
}
