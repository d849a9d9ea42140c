#include "targ_info/intrinsics.h"

#include <string.h>

const Intrinsic intrinsics[INTRINSIC_COUNT] = {
#define INTRINSIC(name, ...) {#name, __VA_ARGS__},
#define OPERATOR_BUILTIN(...)
#include "targ_info/intrinsics.def"
#undef INTRINSIC
#undef OPERATOR_BUILTIN
};

static const OperatorBuiltin operator_builtins[] = {
#define INTRINSIC(...)
#define OPERATOR_BUILTIN(...) {__VA_ARGS__},
#include "targ_info/intrinsics.def"
#undef INTRINSIC
#undef OPERATOR_BUILTIN
};

// Each index maps a name's id to its row, and is built at its first use.
static Arena arena;

static void index_row(Map *index, const char *name, const void *row) {
    MapValue *entry = map_at(&arena, index, name_id(intern(name)));
    ASSERT(!entry->pointer, "two intrinsics are named %s", name);
    entry->pointer = (void *)row;
}

const Intrinsic *intrinsic_named(Name row_name) {
    static Map index;
    if (!index.count)
        for (const Intrinsic *row = intrinsics; row < intrinsics + INTRINSIC_COUNT; row++)
            index_row(&index, row->name, row);
    return map_get(&index, name_id(row_name)).pointer;
}

const Intrinsic *intrinsic_for_call(Name c_name) {
    static Map index;
    if (!index.count)
        for (const Intrinsic *row = intrinsics; row < intrinsics + INTRINSIC_COUNT; row++)
            index_row(&index, row->c_name, row);
    return map_get(&index, name_id(c_name)).pointer;
}

const OperatorBuiltin *operator_builtin_for_call(Name c_name) {
    static Map index;
    if (!index.count)
        for (size_t row = 0; row < COUNT_OF(operator_builtins); row++)
            index_row(&index, operator_builtins[row].c_name, &operator_builtins[row]);
    return map_get(&index, name_id(c_name)).pointer;
}

const Intrinsic *intrinsic_of(const Module *module, SymbolRef symbol) {
    Name name = symbol_of(module, NULL, symbol)->name;
    const Intrinsic *intrinsic = intrinsic_named(name);
    if (!intrinsic)
        fatal("unknown intrinsic %s: a newer nvopencc may have written the input", name);
    return intrinsic;
}

MachineType signature_type(char letter, MachineType pointer_type) {
    switch (letter) {
    case 'v': return MTYPE_V;
    case 'i':
    case 'b':
    case 'n': return MTYPE_I4;
    case 'u':
    case 'h': return MTYPE_U4;
    case 'l': return MTYPE_I8;
    case 'm': return MTYPE_U8;
    case 'f': return MTYPE_F4;
    case 'd': return MTYPE_F8;
    case 'p':
    case 'a': return pointer_type;
    default: internal_error("no type has the letter %c in a signature", letter);
    }
}

bool driver_provides(const char *function_name) {
    static const char *const names[] = {
        "vprintf",
        "malloc",
        "free",
        "__assertfail",
        "__cuda_syscall_aligned_malloc",
        "cudaGraphLaunch",
        "cudaGraphSetConditional",
        "cudaGraphKernelNodeSetEnabled",
        "cudaGraphKernelNodeSetGridDim",
        "cudaGraphKernelNodeSetParam",
        "cudaGraphKernelNodeUpdatesApply",
    };
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (strcmp(function_name, names[index]) == 0)
            return true;
    return false;
}
