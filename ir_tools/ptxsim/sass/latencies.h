// How long results of fixed latency take, by who writes them and who reads them.
#pragma once

#include "ir_tools/ptxsim/sass/forms.h"

// How an instruction uses a register.
typedef enum {
    ROLE_ALU,
    ROLE_FMA,
    ROLE_WIDE_LOW,  // Of the result of IMAD.WIDE, or of its addend.
    ROLE_WIDE_HIGH, //
    ROLE_HALF,
    ROLE_DOUBLE,       // HFMA2.MMA goes this way too.
    ROLE_TENSOR_SMALL, // By the size of A's fragment.
    ROLE_TENSOR_MEDIUM,
    ROLE_TENSOR_LARGE,
    ROLE_WIDE_FACTOR,
    ROLE_QUEUED,
    ROLE_MEMORY,
    ROLE_CONTROL,
    ROLE_GUARD,
    ROLE_PAIR_MOVE, // CS2R and LEPC.
    ROLE_UNIFORM,
    ROLE_UNIFORM_MOVE, // ULDC, UMOV and VOTEU.
    ROLE_TO_UNIFORM,   // R2UR, where it has no scoreboard.
    ROLE_COUNT,
} SassRole;

enum { LONGEST_LATENCY = 40 };

// For a word of the operand at that position.
SassRole role_of(const SassInstruction *instruction, unsigned position, unsigned word);

// The fewest cycles from the issue of a register's writer to that of its reader, or next writer.
unsigned latency_between(unsigned number, SassRole writer, SassRole reader);
unsigned latency_of_overwrite(SassRole first, SassRole second);

SassSpacing spacing_after(const char *opcode);

static inline bool writes_in_order(SassUnit unit) {
    return unit != SASS_UNIT_MEMORY;
}
