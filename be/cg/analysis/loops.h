// Dominators and the tree of loops.
#pragma once

#include "be/cg/ir.h"
#include "be/graph/flow_graph.h"

// A natural loop: a header, and the BBs that can come back to it without leaving what it dominates.
// A cycle with several entries is none.
typedef struct CgLoop {
    BB *header;
    struct CgLoop *parent;
    uint32_t depth; // 1 for an outermost one.
} CgLoop;

// The function's graph, with its dominators. Nodes are numbered by BB id, as `*bbs` is indexed.
FlowGraph dominator_graph(const CgFunction *cg, Arena *scratch, BB ***bbs);

// What all that follows needs. It holds until an edge changes, which must clear `knows_loops`.
void need_loop_tree(CgFunction *cg, Arena *scratch);

static inline bool bb_is_reached(const BB *bb) {
    return bb->place != UNREACHED;
}

static inline bool bb_dominates(const BB *a, const BB *b) {
    return !bb_is_reached(b) || (a->place <= b->place && b->place <= a->last_dominated);
}

static inline uint32_t loop_depth(const BB *bb) {
    return bb->loop ? bb->loop->depth : 0;
}

// Whether moving work from a BB to one that it dominates would take the work into a loop.
static inline bool enters_loop(const BB *from, const BB *to) {
    return to->loop && !bb_dominates(to->loop->header, from);
}
