// Handlers of instructions in which each lane computes one result from its own operands.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// The x86-64 baseline has only 128-bit vectors and no fused multiply-add, so GCC adds a copy of the
// function for processors that have more.
#if defined(__x86_64__) && !defined(__clang__)
#define ALSO_FOR(extension) __attribute__((target_clones(extension, "default")))
#else
#define ALSO_FOR(extension)
#endif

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

// Defines a handler from an expression of the sources A, B, C and D, the `form` and its first
// `type`. A source that the expression does not name is never read.
#define LANEWISE(name, expression)                                                                 \
    void name(Warp *warp, const Instruction *instruction, Lanes lanes) {                           \
        const Form *restrict form = instruction->form;                                             \
        const Type *restrict type = form->types;                                                   \
        const Operand *operands = instruction->operands;                                           \
        uint64_t *registers = warp->registers, *result = row_in(registers, operands[0]);           \
        const uint64_t *a = row_in(registers, operands[1]), *b = row_in(registers, operands[2]);   \
        const uint64_t *c = row_in(registers, operands[3]), *d = row_in(registers, operands[4]);   \
        (void)type, (void)a, (void)b, (void)c, (void)d;                                            \
        IN_EACH_LANE(lane, lanes, result[lane] = (expression));                                    \
    }

#define A a[lane]
#define B b[lane]
#define C c[lane]
#define D d[lane]
