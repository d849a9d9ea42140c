// The order in which a module's variables lie in shared memory.
#pragma once

#include "common/whirl/module.h"

typedef struct {
    uint32_t index; // Of its symbol.
    uint64_t size, alignment;
    bool is_exported;
} SharedVariable;

static inline bool is_static_shared(const Symbol *symbol) {
    return symbol->class == CLASS_VARIABLE && symbol->space == SPACE_SHARED &&
           symbol->storage != STORAGE_EXTERN;
}

SharedVariable shared_variable(const Module *module, uint32_t index);

// For qsort: the order of those that have SYMBOL_SORTED.
int compare_shared_variables(const void *first, const void *second);
