// The spellings of constants, from LLVM 7's to LLVM 23's.
#pragma once

#include "fe/llvm/read/types.h"

typedef struct {
    uint64_t words[WIDEST_INTEGER / 64]; // The lowest first.
} Bits;

// Takes a literal of an integer or floating-point type. Returns false if there is none.
bool take_literal(const IrType *type, Bits *bits);

// The brackets around a constant array, struct or vector.
void expect_opening(const IrType *type);
void expect_closing(const IrType *type);

// How many of a float's bits follow its exponent.
unsigned fraction_bits(const IrType *type);
