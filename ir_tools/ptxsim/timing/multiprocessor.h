// A streaming multiprocessor (SM): four warp schedulers, and what they share.
#pragma once

#include "ir_tools/ptxsim/device/occupancy.h"
#include "ir_tools/ptxsim/timing/fetch.h"
#include "ir_tools/ptxsim/timing/memory_unit.h"
#include "ir_tools/ptxsim/timing/register_banks.h"
#include "ir_tools/ptxsim/timing/scoreboards.h"

typedef struct Multiprocessor Multiprocessor;
typedef struct WarpScheduler WarpScheduler;
typedef struct TimedBlock TimedBlock;

typedef struct {
    Cycle ready_at; // When its own past lets it issue. NEVER while it waits at a barrier.
    Resource pipe;  // That of its next instruction.
    const SassInstruction *next;
    Cycle counted_to; // Its life is in the profile up to here.
    Cycle copies_done_at, stores_done_at;
    void *state; // The engine's.
    TimedBlock *block;
    WarpScheduler *scheduler;
    bool has_repeated; // This and `watched_state` are spinning.c's.
    uint64_t watched_state;
    Scoreboard scoreboards[SASS_SCOREBOARDS];
} TimedWarp;

// A place for a block in an SM.
struct TimedBlock {
    Block *block; // Null while the place is free.
    TimedWarp *warps;
    uint32_t waiting_warps; // One bit for each that is at a barrier.
};

struct WarpScheduler {
    Cycle wakes_at;                    // It can issue nothing before this.
    TimedWarp *warps[SCHEDULER_WARPS]; // The oldest first.
    uint32_t warp_count, number;
    TimedWarp *latest; // The last to issue, or null.
    Cycle accepts_at[PIPE_COUNT];
    Port pipes[PIPE_COUNT], issue;
    Cycle queue[MEMORY_QUEUE_LENGTH]; // When the latest accesses leave it, in a ring.
    uint32_t queue_position;
    RegisterBanks registers;
};

struct Multiprocessor {
    WarpScheduler schedulers[SCHEDULERS];
    MemoryUnit memory;
    CodeCaches code;
    KernelProfile *profile;
    TimedBlock blocks[MULTIPROCESSOR_BLOCKS];
    TimedWarp warps[SCHEDULERS * SCHEDULER_WARPS];
    uint32_t block_count;
    bool has_ended_block, is_watched;
    Cycle stores_done_at;
};

// Makes it ready for a launch, of which it can hold that many warps and that much shared memory.
void reset_multiprocessor(Multiprocessor *sm, KernelProfile *profile, uint32_t warp_slots,
                          uint32_t shared_bytes);

// Puts the block in a free place. Its warps read the time from `clock`.
void start_timed_block(Multiprocessor *sm, Block *block, Cycle start, const Cycle *clock);

// Lets each scheduler issue in this cycle. Returns the next cycle in which one may.
Cycle run_cycle(Multiprocessor *sm, Cycle now);
