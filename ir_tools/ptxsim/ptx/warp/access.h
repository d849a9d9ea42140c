// From a thread's address to the host's bytes, with every check on the way.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

typedef enum { ACCESS_READ, ACCESS_NONCOHERENT_READ, ACCESS_WRITE, ACCESS_ATOMIC } Access;

typedef struct {
    unsigned size, alignment;
    Access kind;
} Request;

static inline uint64_t address_in_lane(const Warp *warp, const Address *address, unsigned lane) {
    return (row_in(warp->registers, address->base)[lane] + address->offset) & address->mask;
}

// Sets `bytes[lane]` for each of the lanes, or faults.
void locate_lanes(Warp *warp, Address *address, Lanes lanes, Request request, uint8_t **bytes);

// The same for one address. Unlike locate_lanes, it tells the race check of a read.
uint8_t *locate(Warp *warp, unsigned lane, Space space, uint64_t address, Request request);

// Stores to bytes that were located, and tells the race check.
void write_bytes(Warp *warp, unsigned lane, uint8_t *bytes, const void *data, unsigned size);

// A string at a generic address, checked up to its NUL or to `limit` bytes.
const char *locate_string(Warp *warp, unsigned lane, uint64_t address, size_t limit);
