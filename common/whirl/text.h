// WHIRL as text, in ir_b2a's format.
#pragma once

#include "common/whirl/module.h"

#include <stdio.h>

void print_function(FILE *stream, const Module *module, const Function *function);
void print_tree(FILE *stream, const Module *module, const Function *function, const Node *tree);
void print_local_table(FILE *stream, const Module *module, const Function *function);
void print_global_table(FILE *stream, const Module *module);
