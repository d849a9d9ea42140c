// Where a warp's lanes part, and where they should meet again.
#pragma once

#include "be/sass/ir.h"

// The blocks between the end of `head` and the start of `join`.
typedef struct {
    MachineBlock *head, *join;
    VECTOR(MachineBlock *) blocks;
    bool has_escapes; // Lanes can leave it other than to the join, or by exiting.
    bool has_barrier; // Its lanes wait for each other at the join.
} Region;

enum {
    VARIES = 1 << 0,    // Lanes that run together may have different values.
    IS_POLLED = 1 << 1, // It depends on what another thread may be about to write.
};

typedef struct {
    MachineFunction *function;
    Arena *scratch;
    uint8_t *traits;        // By value.
    uint8_t *branch_traits; // By block: those of its condition.
    Region **regions;       // By join: null where lanes need not wait.
    uint32_t *marks, mark;  // By block, for walks.
} Divergence;

// The loops must be prepared.
Divergence find_divergence(MachineFunction *function, Arena *scratch);

// Whether lanes that enter the block together may go on apart. Those that exit do not count.
bool leaves_lanes_apart(const Divergence *divergence, const MachineBlock *block);

// Gives the region's blocks and its join a new `mark`.
void mark_region(Divergence *divergence, const Region *region);

bool calls_users(const MachineFunction *function); // Routines of our own do not count.

// warp_syncs.c. `is_together` says, by block, whether all the warp's live lanes enter it at once.
void finish_warp_syncs(Compilation *compilation, const bool *is_together);

// meetings.c
// The SHFL, VOTE, MATCH, REDUX or BAR for which this is the WARPSYNC, or null.
Instruction *exchange_after(const Instruction *sync);
// Ends the block there. The rest of it is in new blocks.
void let_lanes_meet(Compilation *compilation, Instruction *sync);
