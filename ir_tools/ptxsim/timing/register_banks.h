// The read ports of one scheduler's register file.
#pragma once

#include "ir_tools/ptxsim/timing/operations.h"
#include "ir_tools/ptxsim/timing/port.h"

typedef struct {
    Cycle free_at[REGISTER_BANKS];
    struct {
        const void *warp; // Null if the entry is empty.
        uint8_t number;
    } reusable[REGISTER_BANKS][SOURCE_SLOTS];
} RegisterBanks;

// Returns for how many cycles the reads hold up the scheduler.
unsigned read_sources(RegisterBanks *banks, Cycle now, const void *warp, const Source *sources);
