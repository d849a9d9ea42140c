// A function's start, and the symbols that stand for its parameters and its local memory.
#pragma once

#include "be/cg/ir.h"

CgFunction *new_cg_function(Compilation *compilation); // With no code yet.

TN *new_parameter(CgFunction *cg, uint32_t number);
TN *new_frame_variable(CgFunction *cg, SymbolRef local); // For a formal, its copy.
const char *frame_name(CgFunction *cg, SymbolRef local);
bool is_in_frame(const CgFunction *cg, const TN *symbol);

// Whether it is a call's parameter or result, or the function's own result.
static inline bool is_passed(const TN *tn) {
    return tn->kind == TN_SYMBOL && !tn->symbol.index;
}
