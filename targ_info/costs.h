// The register budget: how many registers a transformation may bring a function's live values to.
//
// Registers set how many warps an SM holds, and whether a block can be launched at all: one of
// 1,024 threads leaves each 64, and one of 512 leaves 128. Programs count on nvcc's build fitting.
// All counts here are of live values, as WOPT and CG estimate them, without what ptxas adds.
#pragma once

#include "common/whirl/symbols.h"

// What ptxas takes as a rule beyond the live values: the stack pointer, and what its scheduling and
// its multi-instruction sequences need.
enum { PTXAS_OVERHEAD = 6 };

typedef struct {
    // For small gains: the most that costs no occupancy. Never above the ceiling.
    int step;
    // For any gain: the most that stays within the launch bounds, __maxnreg__ or -maxrregcount, and
    // within 64 or 128 if the function is now.
    int ceiling;
    // For passes that free registers: what would reach the next step of occupancy, or the user's
    // limit. It is 0 if there is nothing to reach.
    int goal;
} RegisterBudget;

// `peak` is the most registers that the function's values now take at once.
RegisterBudget register_budget(const Symbol *function, int peak);

// ptxas starts a block's global loads early, and each holds its registers meanwhile. Returns what
// that adds at a load, if the loads after it fill `later` registers, `width` at a time.
int registers_in_flight(int later, int width);

// The same for a loop of wide loads that ptxas is left free to unroll.
enum { REGISTERS_IN_FLIGHT_UNROLLED = 24 };
