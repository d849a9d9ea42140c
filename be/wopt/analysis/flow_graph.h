// A function's blocks as the graph that the algorithms of be/graph/ take.
#pragma once

#include "be/graph/flow_graph.h"
#include "be/wopt/ssa/ssa.h"

// With only the successors. A block's index is its number.
FlowGraph flow_graph_of(const SsaFunction *function);
