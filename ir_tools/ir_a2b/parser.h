// Reads what `ir_b2a -st` prints. A fault is a fatal error at its place in the text.
#pragma once

#include "common/whirl/scan.h"

// Returns a verified module.
Module *parse_module(const char *path);

// tables.c. Each starts at the table's first line, and stops after its last.
void parse_global_table(Parser *parser);
void parse_local_table(Parser *parser);

// trees.c
Node *parse_tree(Parser *parser, uint32_t depth, uint32_t place);
