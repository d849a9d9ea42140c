// A warp of machine code, and the paths into which its lanes diverge.
#pragma once

#include "ir_tools/ptxsim/device/access.h"
#include "ir_tools/ptxsim/device/faults.h"
#include "ir_tools/ptxsim/sass/forms.h"
#include "ir_tools/ptxsim/sass/hazards.h"
#include "ir_tools/ptxsim/sass/step.h"

typedef uint32_t Row[SIM_WARP_SIZE]; // One register of each lane.

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < SIM_WARP_SIZE; lane++)

typedef enum { IS_READY, AT_BSYNC, AT_WARPSYNC, AT_BAR } SassPathState;

// Lanes that run together. A waiting path is past what it waits at.
typedef struct {
    const SassInstruction *next;
    Lanes lanes;
    SassPathState state;
    Lanes members;    // Whom it awaits at WARPSYNC.
    uint16_t barrier; // The register of its BSYNC, or the number of its BAR.
} SassPath;

// An LDGSTS that has read its data but not yet written it.
typedef struct {
    uint8_t *destination, data[16];
    uint8_t size, lane;
    uint8_t scoreboard;
    uint64_t commit; // The ticket of its LDGDEPBAR, or zero before that.
} SassCopy;

struct SassWarp {
    // A uniform register is a row too, with one value in every lane.
    Row rows[SASS_P0];
    Row scratch[SASS_MAX_OPERANDS];
    Lanes predicates[SASS_REGISTER_COUNT - SASS_P0];

    const SassInstruction *instruction; // The one that runs.
    SassPath *path;                     // Null if none is ready.
    Block *block;
    const SassKernel *kernel;
    uint32_t index;
    Lanes live, last_lanes; // The second are those of the path that ran last.
    int32_t turn;           // What is left of its turn.
    uint32_t lone_yields;   // In a row, with no other path ready.
    bool paths_changed;     // So the choice of path must be made again.
    bool has_left_barrier;  // And has not loaded from global memory since.
    uint32_t path_count;
    SassPath paths[SIM_WARP_SIZE + 1];
    bool has_arrived;   // The block's barrier has heard that all its lanes wait.
    uint32_t reduction; // Of the last BAR.RED.

    SassBank banks[SASS_BANK_COUNT];
    uint8_t *stacks;      // Null until local memory is first used.
    uint32_t stack_bytes; // Of each lane's.
    bool has_used_stacks;
    VECTOR(SassCopy) copies;

    SassStep *step; // Null unless a model of time watches.
    const uint64_t *cycle;
    Hazards hazards;
};

static inline Thread sass_thread(const SassWarp *warp, unsigned lane) {
    return (Thread){warp->block, warp->index, lane};
}

// warp.c

bool run_sass_warp(SassWarp *warp, Turn turn);

// Gives some of the running path's lanes, or all, a path of their own, which it returns.
SassPath *split_lanes(SassWarp *warp, Lanes lanes);

// Faults if there is no instruction at the address.
void jump_to(SassWarp *warp, Lanes lanes, uint64_t address);

// Drops empty paths, lets go those whose wait is over, and chooses the next to run.
void choose_sass_path(SassWarp *warp);

// instructions/convergence.c

// Lets go the paths that wait for lanes which have all come.
void converge_paths(SassWarp *warp);

// For when no path is ready. Lets go those at BSYNC, or else faults if some wait at WARPSYNC, or
// else arrives at the block's barrier.
void break_stalemate(SassWarp *warp);
void leave_sass_barrier(SassWarp *warp, const Barrier *barrier);

// instructions/async_copy.c: writes the copies that have been waited for, and all of those lanes'.
void complete_sass_copies(SassWarp *warp, Lanes forced);

// access.c

// Sets `bytes[lane]` for each of the lanes, or faults. The space is the instruction's.
void locate_addresses(SassWarp *warp, const uint64_t *addresses, Space space, Lanes lanes,
                      AccessRequest request, uint8_t **bytes);
void locate_operand_lanes(SassWarp *warp, const SassOperand *operand, Space space, Lanes lanes,
                          AccessRequest request, uint8_t **bytes);
void compute_addresses(const SassWarp *warp, const SassOperand *operand, uint64_t *addresses);

// Whether the race check needs to hear of the running instruction's access to those bytes.
bool is_watched_for_races(const SassWarp *warp, const uint8_t *bytes);

// Stores to bytes that were located, and tells the race check.
void store_bytes(SassWarp *warp, unsigned lane, uint8_t *bytes, const void *data, unsigned size);
