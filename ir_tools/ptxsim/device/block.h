// The life of a block. Its memory serves one block of the grid after another.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

Block *make_block(Launch *launch);
void start_block(Block *block, uint64_t number);
void free_block(Block *block);

// Mixes in all that its threads hold privately: places, registers and local memory.
uint64_t hash_block(uint64_t hash, const Block *block);
