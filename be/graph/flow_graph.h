// A control flow graph reduced to numbers, on which WOPT and CG share their graph algorithms.
#pragma once

#include "common/support/vector.h"

#include <stdbool.h>

#define UNREACHED UINT32_MAX

typedef VECTOR(uint32_t) NodeNumbers;

typedef struct {
    // Of two successors, the first comes earlier in `order` where dominance leaves a choice.
    uint32_t successors[2], successor_count;
    uint32_t predecessor_count, *predecessors;
    uint32_t dominator; // The immediate one. The entry is its own.
    // It dominates the nodes whose places in `order` run from its own to `last_dominated`.
    uint32_t place, last_dominated;
} FlowNode;

// Node 0 is the entry, and nothing leads to it.
typedef struct {
    Arena *arena;
    FlowNode *nodes;
    uint32_t count;
    NodeNumbers order; // The nodes that can be reached, each after its dominator.
} FlowGraph;

// The caller fills in the successors.
static inline FlowGraph new_flow_graph(Arena *arena, uint32_t count) {
    return (FlowGraph){.arena = arena, .nodes = NEW_ARRAY(arena, FlowNode, count), .count = count};
}

// Lists each node's predecessors, but for those whose place is UNREACHED.
void link_predecessors(FlowGraph *graph);

// Fills in all the rest. A node that cannot be reached gets the place UNREACHED.
void find_dominators(FlowGraph *graph);
