// A function's form as a whole: how it starts out, and how each pass leaves it.

#include "be/wopt/ssa/ssa.h"

SsaFunction *begin_ssa(Compilation *compilation) {
    const Symbol *symbol = symbol_of(compilation->module, NULL, compilation->function->symbol);
    SsaFunction *function = compilation->ssa = NEW(&compilation->arena, SsaFunction);
    function->arena = &compilation->arena;
    function->instructions = &compilation->instructions;
    function->scratch = &compilation->scratch;
    function->module = compilation->module;
    function->whirl = compilation->function;
    function->summaries = compilation->summaries;
    function->is_kernel = symbol->flags & SYMBOL_KERNEL;
    return function;
}

void settle_ssa(Compilation *compilation) {
    need_dominators(compilation->ssa);
    forget_unused_leaves(compilation->ssa);
}
