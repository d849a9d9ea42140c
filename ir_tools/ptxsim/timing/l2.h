// What all the SMs share: L2, its atomic units, and DRAM.
#pragma once

#include "ir_tools/ptxsim/timing/coalescing.h"

typedef struct {
    Cache cache;
    Port bandwidth, dram, atomic_units[L2_ATOMIC_UNITS];
    uint64_t sector_ticks, dram_sector_ticks, atomic_ticks; // At the modelled SMs' share.
    uint64_t dram_bytes;
} L2;

uint64_t l2_share_bytes(uint32_t sm_count);

L2 make_l2(Arena *arena, uint32_t sm_count);

// Forgets how busy it has been, and keeps its contents.
void reset_l2_counts(L2 *l2);

// Returns when the SM has the sectors.
Cycle read_l2(L2 *l2, Cycle now, uint64_t line_number, Sectors sectors);

// Returns when L2 and DRAM have taken the store.
Cycle write_l2(L2 *l2, Cycle now, const LineRequest *request);

// An atomic operation. Returns when the SM has its result.
Cycle update_l2(L2 *l2, Cycle now, const LineRequest *request);

// The host has written these bytes.
void evict_from_l2(L2 *l2, uint64_t address, uint64_t size);
