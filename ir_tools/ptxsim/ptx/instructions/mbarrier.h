// What asynchronous copies do to an mbarrier object.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// Changes the object's counts by these amounts, and moves to the next phase if both are then zero.
void advance_mbarrier(Warp *warp, const Address *address, unsigned lane, int32_t pending,
                      int32_t transactions);
