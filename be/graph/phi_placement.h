// Where a variable needs phis, for WOPT and CG to put it in SSA form.
#pragma once

#include "be/graph/flow_graph.h"

// The nodes that name one variable, each at most once in a list. Placing its phis uses them up.
typedef struct {
    NodeNumbers setters;
    NodeNumbers readers; // Those that read it before they set it.
} Mentions;

typedef struct PhiPlacer PhiPlacer;

// The graph must have its predecessors and dominators.
PhiPlacer *new_phi_placer(const FlowGraph *graph);

// The joins where the variable gets a phi. The list holds until the next call.
NodeNumbers place_phis(PhiPlacer *placer, Mentions *mentions);
