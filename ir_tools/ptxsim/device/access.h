// From a thread's address to the host's bytes, with every check on the way. Local memory is the
// engine's.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

typedef enum { ACCESS_READ, ACCESS_NONCOHERENT_READ, ACCESS_WRITE, ACCESS_ATOMIC } Access;

typedef struct {
    unsigned size, alignment;
    Access kind;
    uint8_t element_size; // Of a vector's, which must each have been written. Zero for `size`.
    bool uses_old_value;  // An atomic update does, unless it only replaces the value.
} Request;

typedef struct {
    Thread thread;
    Space space;
    uint64_t address; // As the instruction has it.
    Request request;
} Attempt;

// Faults, with the reason after a description of the access.
_Noreturn void refuse_access(const Attempt *attempt, SimFault kind, const char *format, ...)
    PRINTF_LIKE(3);

// The generic address, once its space and its alignment are checked.
uint64_t checked_address(const Attempt *attempt);

// The bytes at that address, which is not local. Sets `used` to their region. Before,
// it is a region to try first, or null.
uint8_t *locate_in_memory(const Attempt *attempt, uint64_t generic, Region **used);

static inline uint8_t *region_bytes(const Block *block, const Region *region) {
    return region->space == SPACE_SHARED ? block->shared + (uint32_t)region->start : region->bytes;
}

// An engine may go straight to a region that it has used in the same way before, unless each
// access to it must be marked.
static inline bool needs_marks(const Launch *launch, const Region *region, Request request) {
    return request.kind != ACCESS_READ && launch->kernel->has_noncoherent_loads &&
           region->space == SPACE_GLOBAL;
}

// Returns false on a clash, which locate_in_memory then reports.
bool mark_bytes(const Launch *launch, Region *region, uint64_t offset, Request request);
