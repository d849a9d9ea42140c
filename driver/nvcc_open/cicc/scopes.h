// The scopes of C++'s parameters, loop variables and condition variables, found from tokens.
#pragma once

#include "driver/nvcc_open/cicc/source.h"

typedef struct {
    Range range;
    Range unseen;       // A range-for's range, which does not see the variable.
    Range initializers; // A constructor's member initializers.
} Scope;

// Empty unless the token is the name in such a declaration.
Scope scope_of_declarator(const Source *cpp, uint32_t name);

typedef VECTOR(uint32_t) Tokens;

// The tokens of the scope that mean its variable, or another that is declared inside it.
Tokens mentions_in_scope(const Source *cpp, Scope scope);
