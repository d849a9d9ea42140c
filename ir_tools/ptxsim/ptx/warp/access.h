// A warp's accesses to memory.
#pragma once

#include "ir_tools/ptxsim/device/access.h"
#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

static inline uint64_t address_in_lane(const Warp *warp, const Address *address, unsigned lane) {
    return (row_in(warp->registers, address->base)[lane] + address->offset) & address->mask;
}

// Sets `bytes[lane]` for each of the lanes, or faults.
void locate_lanes(Warp *warp, Address *address, Lanes lanes, AccessRequest request,
                  uint8_t **bytes);

// The same for one address. Unlike locate_lanes, it tells the race check of a read.
uint8_t *locate(Warp *warp, unsigned lane, Space space, uint64_t address, AccessRequest request);

// Stores to bytes that were located, and tells the race check.
void write_bytes(Warp *warp, unsigned lane, uint8_t *bytes, const void *data, unsigned size);

// These tell the race check. `bytes` may be in any memory.
void note_read(Warp *warp, unsigned lane, const uint8_t *bytes, unsigned size);

static inline void note_release(Warp *warp) {
    record_release(warp->block, warp->index);
}

static inline void note_acquire(Warp *warp) {
    record_acquire(warp->block, warp->index);
}
