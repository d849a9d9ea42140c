// WHIRL as text, in ir_b2a's format. doc/whirl.md describes it.
#pragma once

#include "common/whirl/module.h"

#include <stdio.h>

typedef struct {
    bool tables;       // -st
    bool map_ids;      // -v
    bool lines;        // -lines
    bool prefix_order; // -pre
    bool opcodes;      // -opcodes
} PrintStyle;

// Applies to all printing. Zeroed, it is the default.
extern PrintStyle print_style;

// The source files, every function, and the tables if the style asks for them.
void print_module(FILE *stream, const Module *module);
// `block`, `function "NAME"` or `inlined FUNCTION`.
void print_scope_kind(FILE *stream, SourceScope scope);
void print_function(FILE *stream, const Module *module, const Function *function);
void print_tree(FILE *stream, const Module *module, const Function *function, const Node *tree);
void print_local_table(FILE *stream, const Module *module, const Function *function);
void print_global_table(FILE *stream, const Module *module);
void print_symbol_entry(FILE *stream, const Module *module, const Function *function,
                        SymbolRef reference);
void print_type_entry(FILE *stream, const Module *module, uint32_t index);
