// The check for races in shared memory. These do nothing unless it is on.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

void reset_races(Block *block);

// For accesses that are neither atomic nor volatile. `bytes` may be in any memory. A write is
// recorded before it is made.
void record_read(Thread thread, const uint8_t *bytes, unsigned size);
void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size);

// What the warps in `arrived` did so far comes before what those in `waiting` do next.
void record_barrier(Block *block, uint32_t arrived, uint32_t waiting);
void record_warp_barrier(Block *block, uint32_t warp, Lanes lanes, Lanes exited);
void record_release(Block *block, uint32_t warp);
void record_acquire(Block *block, uint32_t warp);
