// Runs a warp of machine code one instruction at a time, for a model of time. The state is one of a
// Block's warps, and these are called where `Engine.run_warp` could be.
#pragma once

#include "ir_tools/ptxsim/sass/code.h"

// What an instruction did.
typedef struct {
    Lanes lanes; // Those that ran it, after its guard.

    // The lanes that accessed each memory. LDGSTS has both global and shared ones, LDSM and STSM
    // those that gave a row's address, and only LDC and ULDC have constant ones.
    Lanes global, shared, local, constant;
    uint32_t bytes; // For each lane.

    // A global address, an offset in the thread's stack from its top down, or one in the bank.
    uint64_t addresses[SIM_WARP_SIZE];
    uint32_t shared_addresses[SIM_WARP_SIZE];
} SassStep;

// What the warp issues next. Null if it has exited, or all its lanes wait at a block's barrier.
const SassInstruction *sass_next(const void *state);

// Runs that instruction. Diverged lanes take turns by themselves.
void sass_step(void *state, SassStep *step);

// Makes the warp's clock registers read that counter, in place of the launch's work.
void sass_set_clock(void *warp, const uint64_t *cycle);
