// Constant bank 0: what the driver tells a kernel about its launch, and then the parameters.
#pragma once

#include "ir_tools/ptxsim/sass/code.h"

// A thread's stack grows down from this local address.
enum { SASS_STACK_TOP = 0x00fffc00 };

// The generic address of local address 0.
static inline uint64_t local_window(void) {
    return window_of(SPACE_LOCAL) + LOCAL_START;
}

// Lasts as long as the block.
SassBank make_driver_bank(Block *block);

// Whether a parameter, or something that we know, is at that offset.
bool is_known_in_driver_bank(const SassKernel *kernel, uint32_t offset);
