// A hash map from 64-bit keys to numbers or pointers. A zeroed map is empty, and an absent key
// reads as zero. It cannot be iterated, so its order never reaches the output.
#pragma once

#include "common/support/arena.h"

#include <stdint.h>

typedef union {
    uint64_t number;
    void *pointer;
} MapValue;

typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity; // Of the slots, which never hold the key zero.
    MapValue at_zero;
} Map;

MapValue map_get(const Map *map, uint64_t key);

// The key's value, added as zero if absent. The address holds until the next call.
MapValue *map_at(Arena *arena, Map *map, uint64_t key);

static inline uint64_t pair_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}
