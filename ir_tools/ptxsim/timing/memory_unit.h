// An SM's memory unit, which its four schedulers share: shared memory, L1 and the constant cache.
#pragma once

#include "ir_tools/ptxsim/sass/step.h"
#include "ir_tools/ptxsim/timing/l2.h"
#include "ir_tools/ptxsim/timing/operations.h"

typedef struct {
    L2 *l2;
    Cache l1, constants;
    Port banks, link, constant_port;
    uint32_t sm_number, warp_slots; // These place each warp's local memory.
} MemoryUnit;

typedef struct {
    Cycle accepted_at; // When it leaves its scheduler's queue.
    Cycle done_at;     // When a load's result can be used, or a store has reached its memory.
} AccessTimes;

MemoryUnit make_memory_unit(Arena *arena, L2 *l2, uint32_t sm_number);

// For a launch, whose blocks take that many warps and that much shared memory in the SM.
void reset_memory_unit(MemoryUnit *unit, uint32_t warp_slots, uint32_t shared_bytes);

// The instruction issued at `now`, and comes out of its scheduler's pipe at `arrival`.
AccessTimes access_memory(MemoryUnit *unit, Cycle now, Cycle arrival, uint32_t warp_slot,
                          const Operation *operation, const SassStep *step);
