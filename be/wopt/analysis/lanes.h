// What a thread's coordinates say about its warp. Warps are cut from a block's threads in the order
// of x, then y, then z.
#pragma once

#include "be/wopt/ssa/ssa.h"

// Whether every row of the block, or with two dimensions every plane, is a number of whole warps.
// Only a declared size tells. Launch bounds limit the threads, and leave the shape open.
bool spans_whole_warps(const SsaFunction *function, unsigned dimensions);

// Whether the value is the lane, plus a multiple of 32 on which the warp agrees.
bool counts_lanes(const SsaFunction *function, Value *value);

// Whether the instruction's result is the same whatever the low five bits of its first operand.
bool ignores_lane_bits(const Value *value);
