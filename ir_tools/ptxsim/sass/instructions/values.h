// Handlers' access to their operands. A handler computes all 32 lanes, which the host's compiler
// can vectorize, and then keeps those that ran.
#pragma once

#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/sass/warp.h"

#define SASS_HANDLER(name)                                                                         \
    static void name(__attribute__((unused)) SassWarp *warp,                                       \
                     __attribute__((unused)) const SassInstruction *instruction,                   \
                     __attribute__((unused)) Lanes lanes)

// A handler whose first operand is the expression's value, in each `lane`. `sources` declares them.
#define SASS_LANEWISE(name, sources, expression)                                                   \
    SASS_HANDLER(name) {                                                                           \
        const uint32_t sources;                                                                    \
        Row result;                                                                                \
        FOR_ALL_LANES(lane)                                                                        \
        result[lane] = (uint32_t)(expression);                                                     \
        write_words(warp, 0, lanes, result);                                                       \
    }

// The sources `a`, `b` and `c`, from the second operand on.
#define ONE(read) *a = read(warp, 1)
#define TWO(read) ONE(read), *b = read(warp, 2)
#define THREE(read) TWO(read), *c = read(warp, 3)

static inline const SassOperand *operand_at(const SassWarp *warp, unsigned position) {
    return &warp->instruction->operands[position];
}

// Past the end of its bank, a constant is zero.
void read_constant(const SassWarp *warp, unsigned bank, uint32_t offset, void *value,
                   unsigned size);

// These take a position among the running instruction's operands. One that is absent reads as zero.

// One word of it, with no sign applied.
const uint32_t *read_word(SassWarp *warp, unsigned position, unsigned word);

static inline const uint32_t *read_words(SassWarp *warp, unsigned position) {
    const SassOperand *operand = operand_at(warp, position);
    return operand->kind == SASS_REGISTER ? warp->rows[operand->number]
                                          : read_word(warp, position, 0);
}

// With its - or ~.
const uint32_t *read_integers(SassWarp *warp, unsigned position);

// With its - and ||, and the instruction's .FTZ.
const uint32_t *read_singles(SassWarp *warp, unsigned position);

// Of one word or two, with no sign applied.
void read_pairs(SassWarp *warp, unsigned position, uint64_t *values);

// One value of the type, in the part that the operand selects, with a float's - and ||.
void read_typed(SassWarp *warp, unsigned position, const Type *type, uint64_t *values);

static inline Lanes read_predicate(const SassWarp *warp, unsigned position) {
    const SassOperand *operand = operand_at(warp, position);
    if (operand->kind == SASS_ABSENT)
        return 0;
    Lanes value = warp->predicates[operand->number - SASS_P0];
    return operand->is_inverted ? ~value : value;
}

// A uniform result takes the first lane's value. One that is absent or constant is dropped.
void write_word(SassWarp *warp, unsigned position, unsigned word, Lanes lanes,
                const uint32_t *values);
void write_pairs(SassWarp *warp, unsigned position, Lanes lanes, const uint64_t *values);
void write_predicate(SassWarp *warp, unsigned position, Lanes lanes, Lanes value);
void write_same(SassWarp *warp, unsigned position, Lanes lanes, uint64_t value);

static inline void write_words(SassWarp *warp, unsigned position, Lanes lanes,
                               const uint32_t *values) {
    write_word(warp, position, 0, lanes, values);
}

// The lanes whose value is not zero.
Lanes lanes_with(const uint32_t *values);

// Combines a comparison with the predicate at that position, as the form's second variant says.
Lanes combine_with(const SassWarp *warp, Lanes holds, unsigned position);

// The results of an instruction such as ISETP: the comparison and its opposite, each combined.
void write_comparison(SassWarp *warp, Lanes lanes, Lanes holds, unsigned position);

static inline unsigned outcome_of(double a, double b) {
    return a < b ? IS_LESS : a == b ? IS_EQUAL : a > b ? IS_GREATER : IS_UNORDERED;
}
