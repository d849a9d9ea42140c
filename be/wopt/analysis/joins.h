// Where threads that part at a branch can meet again. The uniformity analysis asks this.
#pragma once

#include "be/wopt/analysis/loops.h"

typedef struct {
    SsaFunction *function;
    uint32_t *labels; // By block index. Those below `first_label` are from earlier searches.
    uint32_t first_label, next_label;
    uint32_t waiting_count; // Of the blocks that have a label and have not passed it on.
    int64_t steps_left;     // For all searches together.
    const Loop *loop;       // The search keeps to one trip of it. Null for the whole function.

    // What the last search found.
    Blocks joins;     // The blocks that the threads can reach by different ways.
    bool leaves_loop; // Some can leave `loop` while others stay.
} JoinSearch;

// Whether every cycle is a loop, which a search needs. Needs the loops.
bool is_reducible(const SsaFunction *function);

JoinSearch begin_join_searches(SsaFunction *function);

// For threads that take both ways from the block's branch. Each returns false, and has found only
// some of the joins, if the function has used up its steps.
bool find_joins_of_branch(JoinSearch *search, const Block *block);
// For threads that leave the loop on different trips, and so perhaps by different exits.
bool find_joins_of_exits(JoinSearch *search, const Loop *loop);
