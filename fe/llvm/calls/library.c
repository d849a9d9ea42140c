// Calls into the device library, which the inliner links. It also stands in for NVIDIA's libdevice,
// whose functions are ours under other names: __nv_sinf is sinf, __nv_popc is __popc, and
// __nv_fast_sinf is __sinf.
#include "common/support/files.h"
#include "common/whirl/container.h"
#include "fe/llvm/calls/calls.h"

#define LIBDEVICE_PREFIX "__nv_"
#define FAST_PREFIX "fast_"

// Those that follow no rule.
static const char *const renamings[][2] = {
    {"isnand", "__isnan"},
    {"isinfd", "__isinf"},
    {"isfinited", "__finite"},
    {"signbitd", "__signbit"},
    {"float2half_rn", "__llvm_float_to_half"},
    {"half2float", "__llvm_half_to_float"},
    {"rcp64h", "__ptx_rcp_approx_ftz_f64"},
};

static bool is_ours(const char *name) {
    static Container *library;
    if (is_row(intern(name)))
        return true;
    if (!library)
        library = container_open(path_beside_program(&reader.arena, "library.B"), NULL);
    return container_import(library, intern(name)).index;
}

static const char *find_renamed(const char *name) {
    for (size_t index = 0; index < COUNT_OF(renamings); index++)
        if (strcmp(name, renamings[index][0]) == 0)
            return renamings[index][1];
    if (strncmp(name, FAST_PREFIX, strlen(FAST_PREFIX)) == 0)
        name += strlen(FAST_PREFIX);
    else if (is_ours(name))
        return name;
    const char *reserved = arena_format(&lowering.scratch, "__%s", name);
    return is_ours(reserved) ? reserved : NULL;
}

Name our_name_for(Name undefined) {
    if (is_row(undefined))
        return undefined;
    if (strncmp(undefined, LIBDEVICE_PREFIX, strlen(LIBDEVICE_PREFIX)) != 0)
        return NULL;
    const char *renamed = find_renamed(undefined + strlen(LIBDEVICE_PREFIX));
    return renamed ? intern(renamed) : NULL;
}

// With the prefix, it is the library's even if the module has a function of that name.
static SymbolRef library_symbol(Name name, const Signature *signature) {
    static Map declared;
    MapValue *index = map_at(&reader.arena, &declared, name_id(name));
    if (!index->number) {
        Symbol symbol = {.name = intern(arena_format(&lowering.scratch, LIBRARY_PREFIX "%s", name)),
                         CLASS_FUNCTION,
                         STORAGE_EXTERN,
                         .type = function_type(signature)};
        index->number = module_add_symbol(lowering.module, symbol).index;
    }
    return global_symbol(index->number);
}

Value call_library(const char *name, IrType *result, const Value *arguments, uint32_t count) {
    Call call = {intern(name), .signature.result.type = result, .fixed_count = count,
                 .arguments = {(Value *)arguments, count}, .result = result};
    if (is_row(call.name))
        return call_row_as_in_c(call.name, result, arguments, count);
    for (uint32_t index = 0; index < count; index++)
        PUSH(&lowering.scratch, call.signature.parameters,
             (Parameter){.type = arguments[index].type});
    Node *node = node_new(lowering.arena, OPR_CALL, MTYPE_V, MTYPE_V);
    node->symbol = library_symbol(call.name, &call.signature);
    return emit_call(node, &call, NULL);
}
