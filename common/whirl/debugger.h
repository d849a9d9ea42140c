// For calling from gdb: `p dump_tree(node)`. They print on standard error, and look names up in
// the module and function that were last made, read or verified.
#pragma once

#include "common/whirl/module.h"

void dump_tree(const Node *tree);
void dump_st(SymbolRef symbol);
void dump_ty(TypeRef type);
