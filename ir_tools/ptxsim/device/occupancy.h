// What a multiprocessor holds, and so how many of a kernel's blocks it runs at once.
#pragma once

#include "common/support/basics.h"
#include "ir_tools/ptxsim/ptxsim.h"

enum {
    RESERVED_BLOCK_SHARED_BYTES = 1024,
    SHARED_GRANULE = 128,
    MULTIPROCESSOR_SHARED_BYTES = SIM_MAX_SHARED_BYTES + RESERVED_BLOCK_SHARED_BYTES,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    MULTIPROCESSOR_REGISTERS = 65536,
};

// How many warps its registers hold, if each thread has that many.
unsigned warps_that_fit(unsigned registers);

// What a block takes, if its kernel uses that much.
uint64_t shared_bytes_taken(uint64_t shared_bytes);

unsigned blocks_that_fit(unsigned registers, unsigned block_warps, uint64_t shared_bytes);
