// An mbarrier object as an operand.
#pragma once

#include "ir_tools/ptxsim/device/mbarrier.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

// Faults unless it is in the warp's own block, and initialized.
Mbarrier *own_mbarrier(Warp *warp, const Address *address, unsigned lane);
