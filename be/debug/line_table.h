// The `.loc` directives, from which ptxas builds DWARF's line table.
#pragma once

#include "common/whirl/module.h"

#include <stdio.h>

// What one function's directives have said so far.
typedef struct {
    struct CgModule *output;
    Arena *arena;
    Map instances; // From a file, line and column, to the inlined call of its latest .loc, plus 1.
    VECTOR(Position) waiting;
} LineTable;

// Gives the position to the instructions that follow.
void print_loc(FILE *stream, LineTable *table, Position position);

// The section that holds the names of the inlined functions, if any directive needs it.
void print_inlined_names(FILE *ptx, const struct CgModule *output);
