// Words seen as four bytes, each a constant or a byte of some register. Packing narrow stores and
// finding `prmt` and `dp4a` all come down to knowing where bytes come from.
#pragma once

#include "be/cg/ir.h"

enum { WORD_BYTES = 4 };

typedef struct {
    TN *source;    // Null for a constant.
    uint8_t index; // Which of the source's bytes, or the constant.
} Byte;

typedef struct {
    Byte bytes[WORD_BYTES];
} Word;

// Looks through whole-byte shifts, masks and merges. In SSA form.
Word trace_bytes(TN *word);

// How many registers the bytes come from, counting all constants as one.
unsigned count_sources(Word word);

// Gathers the bytes with the fewest `prmt`s. Bitwise operations on its lanes are done at once.
TN *emit_word(Cursor *at, Word word);
