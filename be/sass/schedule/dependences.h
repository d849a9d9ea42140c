// The dependence graph of one block, which the scheduler may order in any way that keeps its edges.
#pragma once

#include "be/sass/ir.h"
#include "be/sass/liveness.h"
#include "targ_info/costs.h"
#include "targ_info/sass/latencies.h"

typedef struct {
    uint32_t to, latency;
} Edge;

// Nodes are numbered in the block's order, without its phis.
typedef struct {
    Instruction *instruction;
    VECTOR(Edge) successors;
    VECTOR(uint32_t) reads; // The block's own numbers of its values, each once.
    uint32_t predecessor_count;
    uint32_t height;   // The cycles from its issue to the end of the block, on the longest path.
    LiveCount results; // Those that are used.
    SassOccupation occupation;
    bool is_pinned; // Nothing passes it, either way.
    bool is_urgent; // It is a load, or one waits for it.
} DependenceNode;

// A value that the block reads.
typedef struct {
    VECTOR(uint32_t) readers; // In order.
    LiveCount size;           // Zero if it outlives the block.
} BlockValue;

typedef struct {
    MachineBlock *block;
    DependenceNode *nodes;
    uint32_t node_count;
    VECTOR(BlockValue) values;
    LiveCount live_at_start;
} DependenceGraph;

// By block.
DependenceGraph *find_dependences(MachineFunction *function, Arena *arena);
