// Handlers of instructions in which each lane computes one result from its own operands.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// A whole warp takes a loop of fixed length, which the host's compiler can vectorize.
#define IN_EACH_LANE(lane, lanes, statement)                                                       \
    do {                                                                                           \
        if ((lanes) == ALL_LANES) {                                                                \
            _Pragma("GCC ivdep")                                                                   \
                _Pragma("GCC unroll 4") for (unsigned lane = 0; lane < SIM_WARP_SIZE; lane++)      \
                    statement;                                                                     \
        } else {                                                                                   \
            FOR_EACH_LANE(lane, lanes)                                                             \
                statement;                                                                         \
        }                                                                                          \
    } while (0)

#define FOUR_BITS(first) 1ull << (first), 2ull << (first), 4ull << (first), 8ull << (first)
static const uint64_t lane_bits[] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                     FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

// All ones if the lane is among them, in a form that vectorizes.
static inline uint64_t lane_selector(Lanes lanes, unsigned lane) {
    return -(uint64_t)((lane_bits[lane] & lanes) != 0);
}

// With this many lanes, it is quicker to compute all 32 and keep only theirs.
static inline bool are_many(Lanes lanes) {
    return lanes == ALL_LANES || __builtin_popcount(lanes) > SIM_WARP_SIZE / 2;
}

// Sets result[lane] to an expression that is cheap, and harmless in the other lanes.
#define SET_EACH_LANE(result, lane, lanes, expression)                                             \
    do {                                                                                           \
        if ((lanes) != ALL_LANES && are_many(lanes))                                               \
            IN_EACH_LANE(lane, ALL_LANES,                                                          \
                         (result)[lane] ^=                                                         \
                         ((result)[lane] ^ (expression)) & lane_selector(lanes, lane));            \
        else                                                                                       \
            IN_EACH_LANE(lane, lanes, (result)[lane] = (expression));                              \
    } while (0)

#define DEFINE_HANDLER(name, statement)                                                            \
    void name(Warp *warp, const Instruction *instruction, Lanes lanes) {                           \
        const Form *restrict form = instruction->form;                                             \
        const Type *restrict type = form->types;                                                   \
        const Operand *operands = instruction->operands;                                           \
        uint64_t *registers = warp->registers, *result = row_in(registers, operands[0]);           \
        const uint64_t *a = row_in(registers, operands[1]), *b = row_in(registers, operands[2]);   \
        const uint64_t *c = row_in(registers, operands[3]), *d = row_in(registers, operands[4]);   \
        (void)type, (void)a, (void)b, (void)c, (void)d;                                            \
        statement;                                                                                 \
    }

// Defines a handler from an expression of the sources A, B, C and D, the `form` and its first
// `type`. A source that the expression does not name is never read.
#define LANEWISE(name, expression)                                                                 \
    DEFINE_HANDLER(name, IN_EACH_LANE(lane, lanes, result[lane] = (expression)))

// The same for a common instruction whose expression the host's compiler can vectorize.
#define VECTORIZED(name, expression) VECTORIZED_FOR("avx2", name, expression)
#define VECTORIZED_FOR(extension, name, expression)                                                \
    ALSO_FOR(extension) DEFINE_HANDLER(name, SET_EACH_LANE(result, lane, lanes, expression))

#define A a[lane]
#define B b[lane]
#define C c[lane]
#define D d[lane]
