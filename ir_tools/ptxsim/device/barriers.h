// A block's sixteen barriers. The engine tells when all the live lanes of a warp have come to one.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

// A warp that does not wait is released at once.
void arrive_at_barrier(Block *block, uint32_t warp, Barrier *barrier, bool waits);

// The warp's last lane has exited, so no barrier waits for it any longer.
void retire_warp(Block *block, uint32_t warp);
