// mbarrier objects: barriers that live in eight bytes of shared memory.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

enum { MBARRIER_MAX_COUNT = (1 << 20) - 1 };

typedef union {
    uint64_t bits;
    struct {
        uint64_t phase : 1, is_valid : 1, expected : 20, pending : 20;
        int64_t transactions : 22;
    };
} Mbarrier;

// The object at those bytes. Faults unless it was initialized.
Mbarrier *valid_mbarrier(Thread thread, uint8_t *bytes);

// Changes the object's counts by these amounts, and moves to the next phase if both are then zero.
void advance_mbarrier(Thread thread, Mbarrier *object, int32_t pending, int32_t transactions);
