// A running launch: its blocks, their warps, and the paths into which a warp's lanes diverge.
#pragma once

#include "ir_tools/ptxsim/ptx/decode/code.h"

#define ALL_LANES (~(Lanes)0)

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (uint32_t lane##_rest = (lanes), lane;                                                     \
         lane##_rest && (lane = (uint32_t)__builtin_ctz(lane##_rest), true);                       \
         lane##_rest &= lane##_rest - 1)

static inline Lanes lane_bit(unsigned lane) {
    return (Lanes)1 << lane;
}

static inline unsigned first_lane(Lanes lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

// One call of a function, by the lanes that made it together.
typedef struct Frame {
    Code *code;
    struct Frame *caller;
    const Instruction *call;
    Lanes lanes; // Those that have not returned.
    uint32_t depth;
    uint64_t registers[];
} Frame;

typedef enum { PATH_READY, PATH_AWAITS_LANES, PATH_AT_BARRIER } PathState;

// Lanes that are at the same place in the same call. A waiting path is past what it waits at.
typedef struct {
    Frame *frame;
    const Instruction *next;
    Lanes lanes;
    uint32_t rank;
    PathState state;
    bool has_yielded;
} Path;

// A thread's local memory. It grows upward from LOCAL_START.
typedef struct {
    uint8_t *bytes;
    bool *is_variable; // For each byte.
    uint32_t top, capacity;
} Stack;

// A cp.async that has read its data but not yet written it.
typedef struct {
    uint8_t *destination, data[16];
    uint32_t size;
    int64_t group;
} Copy;

typedef struct {
    VECTOR(Copy) pending;
    int64_t group; // The one that new copies join.
} CopyQueue;

typedef struct Block Block;

struct Warp {
    uint64_t *registers;            // The running path's.
    const Instruction *instruction; // The one that runs.
    Path *path;
    Block *block;
    uint32_t index;
    Lanes live, at_barrier, carries;
    int32_t turn;     // What is left of its turn.
    int32_t patience; // How much longer the running path may loop while others are ready.
    int32_t loop_cost;
    uint32_t path_count;
    uint64_t frame_bytes;
    Path paths[SIM_WARP_SIZE + 1];
    Lanes members[SIM_WARP_SIZE]; // Whom each lane awaits.
    Stack stacks[SIM_WARP_SIZE];
    CopyQueue copies[SIM_WARP_SIZE];
};

enum { BARRIER_COUNT = 16 };

typedef struct {
    uint32_t arrived, waiting; // A bit for each warp.
    uint32_t wanted_warps;     // Zero for all.
    uint32_t votes, voters;
    const Instruction *first; // Where the first warp arrived.
} Barrier;

struct Block {
    struct Launch *launch;
    SimDimensions index;
    uint64_t number;
    uint8_t *shared;
    struct Races *races;
    Arena arena;
    uint32_t live_warps; // A bit for each.
    Barrier barriers[BARRIER_COUNT];
    Warp warps[];
};

typedef struct Launch {
    SimKernel *kernel;
    SimLaunch shape;
    uint64_t number; // Counts the process's launches, from 1.
    uint32_t thread_count, warp_count;
    uint64_t grid_workspace;

    // What the scheduler learns from a round of turns.
    bool has_stored, has_polled;

    bool is_main;
    int exit_status;
} Launch;

static inline uint64_t *row_in(uint64_t *registers, Operand operand) {
    return (uint64_t *)(operand & 1 ? operand - 1 : (uintptr_t)registers + operand);
}

// The row of the instruction's operand at that position.
static inline uint64_t *row(const Warp *warp, const Instruction *instruction, unsigned position) {
    return row_in(warp->registers, instruction->operands[position]);
}

static inline uint64_t *fixed_row(const Warp *warp, Frame *frame, uint32_t number) {
    return row_in(frame->registers, row_operand(warp->block->launch->kernel, number));
}

static inline size_t shared_span(const Block *block) {
    return DYNAMIC_SHARED_START + (size_t)block->launch->shape.dynamic_shared_bytes;
}

static inline bool is_shared(const Block *block, const uint8_t *bytes) {
    return (uintptr_t)bytes - (uintptr_t)block->shared < shared_span(block);
}

// block.c

void *allocate_or_refuse(size_t size); // Zeroed, and for `free`.
SimDimensions thread_index(const Warp *warp, unsigned lane);

// warp.c

enum { TURN_LENGTH = 1024 };

// Runs the warp for the rest of its turn, or until all its lanes wait. Returns whether any ran.
bool run_warp(Warp *warp, bool pauses_anywhere);

// Gives some of a path's lanes, or all, a path of their own, which it returns.
Path *split_path(Warp *warp, Path *path, Lanes lanes);
void move_path(Warp *warp, Path *path, const Instruction *target);

// The running path has read something that another thread may be about to change. If `has_failed`,
// it surely goes on waiting.
void note_poll(Warp *warp, bool has_failed);

// calls.c

Frame *enter_function(Warp *warp, Code *code, Lanes lanes);
void release_frames(Warp *warp, Frame *frame, Lanes lanes); // Its callers' too.
void free_spare_frames(SimKernel *kernel);
uint8_t *passed_bytes(Warp *warp, Frame *frame, const Passed *passed, unsigned lane);
Handler run_exit;

// Returns the local address of the new bytes. With no `is_variable`, all of them may be used.
uint32_t grow_stack(Warp *warp, unsigned lane, uint64_t size, uint32_t alignment,
                    const bool *is_variable);

// instructions/barrier.c: exited lanes and warps are no longer waited for.
void check_barriers_after_exit(Warp *warp);

// instructions/load_store.c: for hints, and for waits on what is already done.
Handler run_nothing;

// launch.c

SimFault check_shape(SimKernel *kernel, const SimLaunch *shape);

// Ends the launch at once.
_Noreturn void end_launch(SimFault result);

// Runs a launch whose kernel and shape are set. With no `arguments`, the kernel's parameters stay
// as they are.
SimFault run_launch(Launch *launch);

// faults.c

// Prints the message with the thread and the running instruction's place, and ends the launch.
_Noreturn void fault(const Warp *warp, unsigned lane, SimFault kind, const char *format, ...)
    PRINTF_LIKE(4);
_Noreturn void refuse_instruction(const Warp *warp, const char *format, ...) PRINTF_LIKE(2);
