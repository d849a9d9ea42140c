// One quick pass finds where each of a module's definitions starts. They are parsed only when a
// kernel turns out to reach them, so C++'s thousands of unused templates cost almost nothing.
#pragma once

#include "common/support/map.h"
#include "fe/llvm/read/tokens.h"

typedef struct {
    Token start; // A function's `define` or `declare`, or else the name that is defined.
    Token name;
    void *meaning; // What its reader made of it, or null.
} Definition;

typedef struct {
    VECTOR(Definition *) globals; // Variables and functions, in the text's order.
    Token layout, triple;         // Their strings, or zeroed.
} Outline;

extern Outline outline;

void read_outline(void);

// Of a @global, a %type, a #group of attributes or !metadata. The first fails if there is none.
Definition *definition_of(Token name);
Definition *find_definition(TokenKind kind, const char *name);

// Goes to what follows the definition's `=`.
Bookmark visit_definition(const Definition *definition);
