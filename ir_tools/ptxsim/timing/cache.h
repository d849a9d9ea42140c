// The tags of a set-associative cache that evicts the least recently used line. It holds no data,
// since the engine has that. A line has four sectors, each of which is fetched only when needed.
#pragma once

#include "common/support/arena.h"
#include "ir_tools/ptxsim/timing/parameters.h"
#include "ir_tools/ptxsim/timing/port.h"

enum { LINE_SECTORS = LINE_BYTES / SECTOR_BYTES };

typedef uint8_t Sectors; // One bit for each sector of a line.

typedef struct {
    uint64_t number; // The address over LINE_BYTES.
    uint64_t last_use;
    Cycle filled_at; // When the last sectors that were asked for arrive.
    Sectors present, dirty;
} CacheLine;

typedef struct {
    CacheLine *lines;
    uint32_t set_count, ways;
    uint64_t uses, emptied_at; // A place is empty unless it was used since.
    bool is_hashed;            // Spreads lines whose addresses are a power of two apart.
} Cache;

Cache make_cache(Arena *arena, uint64_t bytes, uint32_t ways, bool is_hashed);

// The line, which takes another's place and has no sectors if it was absent.
CacheLine *claim_line(Cache *cache, uint64_t number);

// For code and constants, which come in whole lines. A line that finds an empty place counts as a
// hit: a real grid is long enough to hide its first misses, and the model's short one is not.
bool touch_warm_line(Cache *cache, uint64_t number);

void evict_line(Cache *cache, uint64_t number);
void empty_cache(Cache *cache);

// Empties it, and makes it use only that much of the size that it was made with.
void resize_cache(Cache *cache, uint64_t bytes);
