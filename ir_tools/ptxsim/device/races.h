// The check for races in shared and global memory. These do nothing unless it is on.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

void start_race_check(Block *block);
void end_race_check(void); // Of the launch.

// For accesses that are neither atomic nor volatile, to any memory but local. A write is recorded
// before it is made.
void record_read(Thread thread, const uint8_t *bytes, unsigned size);
void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size);

// The bytes are freed, and may soon serve another allocation.
void forget_accesses(const uint8_t *bytes, uint64_t size);

// What the warps in `arrived` did so far comes before what those in `waiting` do next.
void record_barrier(Block *block, uint32_t arrived, uint32_t waiting);
void record_warp_barrier(Block *block, uint32_t warp, Lanes lanes, Lanes exited);
void record_release(Block *block, uint32_t warp);
void record_acquire(Block *block, uint32_t warp);
