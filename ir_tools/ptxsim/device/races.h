// The check for races in shared memory. These do nothing unless it is on.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

void reset_races(Block *block);

// `bytes` may be in any memory. A write is noted before it is made.
void note_read(Warp *warp, unsigned lane, const uint8_t *bytes, unsigned size);
void note_write(Warp *warp, unsigned lane, const uint8_t *bytes, const void *data, unsigned size);

// What the warps in `arrived` did so far comes before what those in `waiting` do next.
void note_barrier(Block *block, uint32_t arrived, uint32_t waiting);
void note_warp_barrier(Warp *warp, Lanes lanes);
void note_release(Warp *warp);
void note_acquire(Warp *warp);
