// The device's address space, as regions with unmapped gaps between them.
//
// A global address is its own generic address. Each other space has a window in the generic space,
// and its addresses are 32-bit offsets in that window. No two spaces use the same offsets, so an
// address that strays into the wrong space means nothing there.
#pragma once

#include "ir_tools/ptxsim/ptx/load/types.h"
#include "ir_tools/ptxsim/ptxsim.h"

enum {
    RESERVED_SHARED_START = 1024, // For the toolkit's own headers.
    RESERVED_SHARED_BYTES = 1024,
    DYNAMIC_SHARED_START = 0x20000,
    CONST_START = 0x01000000,
    PARAM_START = 0x08000000,
    LOCAL_START = 0x10000000,
    FUNCTION_START = 0x40000000,
    GAP_BYTES = 256, // At least this much follows a region.
};

static inline uint64_t window_of(Space space) {
    return space <= SPACE_GLOBAL ? 0 : 0x300000000000 + ((uint64_t)space << 36);
}

static inline Space space_of(uint64_t generic) {
    uint64_t window = (generic - 0x300000000000) >> 36;
    bool is_in_window = window >= SPACE_SHARED && window <= SPACE_LOCAL && !(generic >> 32 & 15);
    return is_in_window ? (Space)window : SPACE_GLOBAL;
}

// A Region outlives its memory, with size zero, because instructions remember the last they used.
typedef struct {
    uint64_t start, size; // `start` is generic.
    uint8_t *bytes;       // Null in shared memory, where each block has its own.
    Space space;
    SimMemoryKind kind;
    const char *name; // A variable's, or null.
    bool is_from_heap;

    // For the check of ld.global.nc: a mark for each byte, and the launch that `epoch` stands for.
    uint8_t *marks, epoch;
    uint64_t marked_launch;
} Region;

// Zeroed, in global or constant memory. Null if there is no room.
Region *allocate_region(Space space, SimMemoryKind kind, uint64_t size, uint64_t alignment);
void free_region(Region *region);

// The global or constant region that holds the address, or null.
Region *region_at(uint64_t generic);

// A region within GAP_BYTES of the address, for messages. Null if there is none.
Region *region_near(uint64_t generic);

// Device malloc and free. The first returns 0 when the heap is full, the second false for an
// address that the first did not return.
uint64_t heap_allocate(uint64_t size, uint64_t alignment);
bool heap_free(uint64_t address);

void fill_with_noise(void *bytes, size_t size);

// The next number of the sequence that `state` stands for (SplitMix64).
static inline uint64_t next_random(uint64_t *state) {
    uint64_t value = *state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}
