// Natural loops, and the copying of their blocks. A cycle with several entries is no loop here.
#pragma once

#include "be/wopt/ssa/ssa.h"

struct Loop {
    Block *header;
    Block *preheader; // The only way in, which leads nowhere else.
    Block *latch;     // The only way back.
    Loop *parent;
    Blocks blocks;          // In the function's order, inner loops' included.
    uint32_t depth, height; // How many loops reach down to it, and how many further.
    bool has_inner_loop;
    bool is_stale; // A loop inside it has gained blocks that `blocks` lacks.
};

// Finds the loops, after giving each a preheader and a single latch.
void need_loops(SsaFunction *function);

static inline bool loop_contains(const Loop *loop, const Block *block) {
    const Loop *inner = block->loop;
    while (inner && inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

static inline bool is_invariant(const Loop *loop, const Value *value) {
    return !value->block || !loop_contains(loop, value->block);
}

// The block's successor outside the loop, or null.
Block *exit_from(const Loop *loop, const Block *block);
// The one block that leaves the loop, or null.
Block *only_exiting_block(const Loop *loop);
// Whether the block has run by the time the loop is left or goes round.
bool always_runs(const Loop *loop, const Block *block);
bool may_end_thread_in(const Loop *loop);
// The effects of all its instructions.
unsigned loop_effects(const Loop *loop);
// The cost of one trip through all its blocks, and at least 1.
unsigned loop_cost(const Loop *loop);
Place loop_place(const SsaFunction *function, const Loop *loop);
void mark_outer_loops_stale(const Loop *loop);

// Keeps the store's location in a register (keep_in_register.c). Of `accesses`, which are all that
// touch memory in the loop, only those of just that location may reach it.
bool is_same_location(const Value *access, const Value *store);
void keep_in_register(SsaFunction *function, const Loop *loop, Values accesses, Value *store);
Values accesses_in_loop(SsaFunction *function, const Loop *loop);

// Copying (copy.c). Copies refer to copies, and to the originals of whatever was not copied.
typedef struct {
    SsaFunction *function;
    Map values, blocks;
} Copier;

Value *copy_of(const Copier *copier, Value *original);
Block *copy_of_block(const Copier *copier, const Block *original);
void set_copy(Copier *copier, const Value *original, Value *copy);
void copy_instruction(Copier *copier, const Value *value, Block *block, Value *before);

// Each sends the values that are used elsewhere through variables, so that copies can define them
// too. The caller resolves the variables when it has finished.
void detach_loop_results(SsaFunction *function, const Loop *loop);
void detach_block_results(SsaFunction *function, Block *block);

// Copies one trip. The header's phis must have been given copies. The copy is entered from `entry`,
// a block that has not ended, and goes back to the new such block that is returned.
Block *copy_trip(Copier *copier, const Loop *loop, Block *entry);
// Gives the header's phis the values that the last trip copied leaves them.
void advance_trip(Copier *copier, const Loop *loop);

// Detaches the loop's results, and returns the first of the variables that now hold the starting
// values of the header's phis.
uint32_t start_through_variables(SsaFunction *function, const Loop *loop);
// Copies `times` trips into a new loop and returns its header, whose phis are the variables from
// `first_variable` on. The block that would go back to the header is left in `*onward`.
Block *copy_trips(Copier *copier, const Loop *loop, unsigned times, bool keeps_tests,
                  uint32_t first_variable, Block **onward);

// Gives one predecessor its own copy of a detached block, and returns the copy.
Block *copy_block_for(SsaFunction *function, Block *block, Block *predecessor);
