// What the 32 addresses of a warp's access cost: how many passes through the banks of shared memory
// or L1, and which sectors of which lines.
#pragma once

#include "ir_tools/ptxsim/device/device.h"
#include "ir_tools/ptxsim/timing/cache.h"

enum { WORD_BYTES = 4 };

typedef struct {
    Lanes lanes;
    uint32_t size;             // In bytes, for each lane. Addresses are multiples of it.
    const uint64_t *addresses; // By lane.
} WarpAccess;

typedef struct {
    uint64_t number;
    Sectors sectors;
    uint32_t words; // One bit for each four bytes.
    uint32_t lane_count;
} LineRequest;

typedef struct {
    LineRequest lines[SIM_WARP_SIZE];
    uint32_t count;
} Requests;

// Lanes that want the same word share a pass, unless each must update it in turn.
uint32_t count_bank_passes(WarpAccess access, bool shares_words);

uint32_t count_distinct_addresses(WarpAccess access);

void coalesce(WarpAccess access, Requests *requests);

// The sectors of which the request covers only a part.
Sectors partial_sectors(const LineRequest *request);
