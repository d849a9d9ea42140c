// What the model has counted for each kernel, and the files that show it.
#pragma once

#include "ir_tools/ptxsim/timing/operations.h"
#include "ir_tools/ptxsim/timing/port.h"

// Each cycle of a warp's life goes to one of these, and to the instruction that it issues next.
typedef enum {
    STALL_NONE,       // It issues.
    STALL_DEPENDENCY, // A stall count, or a scoreboard that arithmetic has set.
    STALL_MEMORY,     // Global or local memory, or a fence.
    STALL_SHARED,     // Shared memory, a shuffle or a constant.
    STALL_BARRIER,
    STALL_BRANCH,
    STALL_FETCH,
    STALL_SLEEP,
    STALL_PIPE,         // Its pipe is busy, or the queue to the memory unit is full.
    STALL_NOT_SELECTED, // It is ready, and another warp issues.
    STALL_COUNT,
} Stall;

typedef struct {
    Operation operation;
    uint64_t warp_cycles[STALL_COUNT];
} InstructionProfile;

// All of a kernel's launches together.
typedef struct {
    const SassKernel *kernel;
    InstructionProfile *instructions; // By index.
    uint64_t launches, blocks, dram_bytes;
    Cycle cycles;
    Cycle busy[RESOURCE_COUNT]; // In each launch, the busiest of each kind counts.
    uint32_t resident_warps;    // How many an SM can hold, in the latest launch.
} KernelProfile;

KernelProfile *profile_of(const SassKernel *kernel);

// Writes the files that the settings name.
void write_profiles(void);
