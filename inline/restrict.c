// Attribute inference for `restrict`: a kernel that only hands a pointer to a restrict parameter
// has a restrict parameter itself.
//
//     void axpy(float *restrict y, const float *restrict x) { ... }
//     void kernel(float *y, const float *x) {            void kernel(float *restrict y, ...) {
//         axpy(y + threadIdx.x, x);                =>        axpy(y + threadIdx.x, x);
//     }                                                  }
//
// C's guarantee lasts for one call, and inlining erases where that starts and ends. If the caller
// makes the call at most once and touches no memory itself, the call is as good as the whole
// kernel. Kernels that wrap a template are common, and this gives them read-only loads.
//
// A call in a loop, or beside other accesses, gets nothing. Nor does a pointer that is passed
// twice, since nvcc lets those overlap and programs rely on it.

#include "common/support/trace.h"
#include "inline/program.h"

enum { DEEPEST_WRAPPING = 8 };

typedef struct {
    const Usage *usage;
    const Node **stored; // By a local's index: the last value that a statement gives it.
} Wrapper;

// Whether the tree runs each of its parts at most once, and only its calls touch memory.
static bool only_prepares_calls(Wrapper *wrapper, const Node *node) {
    switch (node->opr) {
    case OPR_WHILE_DO:
    case OPR_DO_WHILE:
    case OPR_LABEL:
    case OPR_ICALL:
    case OPR_INTRINSIC_CALL:
    case OPR_ASM_STMT:
    case OPR_ILOAD:
    case OPR_ISTORE: return false;
    case OPR_LDID:
    case OPR_STID:
        if (node->symbol.level == LEVEL_GLOBAL && !names_preg(node))
            return false;
        if (node->opr == OPR_STID && node->symbol.level == LEVEL_LOCAL)
            wrapper->stored[node->symbol.index] = kid(node, 0);
        break;
    default: break;
    }
    FOR_EACH(part, node->kids)
        if (!only_prepares_calls(wrapper, *part))
            return false;
    return true;
}

// Whether the pointer is based on the variable, which has no other use.
static bool is_only_use_of(const Wrapper *wrapper, const Node *pointer, uint32_t variable) {
    while (pointer) {
        if (pointer->opr == OPR_ADD && pointer->flags & NODE_POINTER_STEP) {
            pointer = kid(pointer, 0);
            continue;
        }
        if (pointer->opr != OPR_LDID || pointer->symbol.level != LEVEL_LOCAL)
            return false;
        VariableUsage use = wrapper->usage->locals[pointer->symbol.index];
        if (use.reads != 1 || use.writes != 1 || !use.scalar)
            return false;
        if (pointer->symbol.index == variable)
            return true;
        pointer = wrapper->stored[pointer->symbol.index];
    }
    return false;
}

static bool is_restrict_within(Program *program, SymbolRef symbol, uint32_t number, int depth) {
    const Function *function = body_of(program, symbol);
    if (!function || number >= function_formal_count(function) || depth > DEEPEST_WRAPPING)
        return false;
    uint32_t variable = kid(function->entry, number)->symbol.index;
    TypeRef type = function->locals.items[variable].type;
    if (type_of(program->module, type)->kind != KIND_POINTER)
        return false;
    if (type.qualifiers & QUALIFIER_RESTRICT)
        return true;
    Wrapper wrapper = {.usage = usage_of(program, symbol)};
    if (wrapper.usage->calls.count != 1 || wrapper.usage->locals[variable].reads != 1)
        return false;
    wrapper.stored = NEW_ARRAY(&program->arena, const Node *, function->locals.count);
    if (!only_prepares_calls(&wrapper, *function_code(function)))
        return false;
    const Node *call = wrapper.usage->calls.items[0];
    for (uint32_t argument = 0; argument < call->kids.count; argument++)
        if (is_only_use_of(&wrapper, kid(kid(call, argument), 0), variable))
            return is_restrict_within(program, resolve(program, call->symbol), argument, depth + 1);
    return false;
}

void infer_restrict(Program *program, SymbolRef kernel, Function *expanded) {
    for (uint32_t number = 0; number < function_formal_count(expanded); number++) {
        Symbol *formal = &expanded->locals.items[kid(expanded->entry, number)->symbol.index];
        if (formal->type.qualifiers & QUALIFIER_RESTRICT ||
            !is_restrict_within(program, kernel, number, 0))
            continue;
        formal->type.qualifiers |= QUALIFIER_RESTRICT;
        REMARK(REMARK_PASSED, module_place(program->module, expanded->entry->position),
               "parameter %u is restrict, since it only goes to one that is", number + 1);
    }
}
