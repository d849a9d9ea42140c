// The headings of functions and global variables: all but a body or an initializer.
#pragma once

#include "fe/llvm/read/attributes.h"

typedef struct {
    IrType *type;
    Attributes attributes;
    Token name; // Or zeroed.
} Parameter;

typedef struct {
    Parameter result;
    VECTOR(Parameter) parameters;
    bool is_variadic;
} Signature;

typedef enum { GLOBAL_VARIABLE, GLOBAL_FUNCTION, GLOBAL_ALIAS } GlobalKind;

typedef struct {
    GlobalKind kind;
    Name name;
    Token start;
    Token contents; // Where its body or initializer starts, or what it is an alias of; or zeroed.
    Token position; // Its !dbg, or zeroed.
    Attributes attributes;

    Signature signature; // A function's.
    LaunchAttributes launch;

    IrType *type; // A variable's.
    Space space;  // That of the pointers to it.
    bool is_constant;

    bool is_used; // The host may name it.
    SymbolRef symbol;
} Global;

Global *global_of(Definition *definition);

// The flags of the words that it starts with. The rest is not read, so it need not be supported.
uint32_t leading_flags(const Definition *definition);

static inline bool is_defined(const Global *global) {
    return global->contents.kind != TOKEN_END;
}

// annotations.c. Applies the module's lists: of kernels, of their bounds, and of used variables.
void read_annotations(void);
void apply_target_attributes(Global *function);
