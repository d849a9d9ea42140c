// The check for reads of memory that nothing wrote.
//
// A shadow has a byte for each byte of memory: the noise that was put there, or zero once it was
// written. A byte that no longer holds its noise counts as written too, which is how the host's own
// stores to managed and pinned memory are seen.
#pragma once

#include "ir_tools/ptxsim/device/access.h"

typedef struct {
    const uint8_t *bytes;
    uint8_t *shadow;
    uint64_t size;
} Shadowed;

// Takes the bytes, which hold noise, as not written.
void start_shadow(uint8_t *bytes, uint8_t *shadow, size_t size);

// Checks or records the access at that offset. `name` is the variable's, or null.
void follow_access(const Attempt *attempt, Shadowed memory, uint64_t offset, const char *name);
