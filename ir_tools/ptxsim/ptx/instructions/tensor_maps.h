// Tensor maps as a kernel sees them.
#pragma once

#include "ir_tools/ptxsim/device/tensor_map.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

// The map at that generic address, for a copy. Faults unless a copy may use it.
TensorMap read_tensor_map(Warp *warp, unsigned lane, uint64_t generic);
