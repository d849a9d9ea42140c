// For calling from gdb: `p dump_tree(node)`. They print on standard error, and look names up in
// the newest module and in the function that is being compiled.
#pragma once

#include "common/whirl/module.h"

extern const Module *newest_module;

void dump_tree(const Node *tree);
void dump_st(const Symbol *symbol);
void dump_ty(uint32_t index);
