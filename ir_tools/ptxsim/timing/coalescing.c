// Coalescing and bank conflicts. Memory serves a warp, not a thread, so an access costs what its
// lanes touch together. For `float *a`, in lane i:
//
//     a[i]        1 line,    4 sectors    1 pass: each lane has its own bank
//     a[0]        1 line,    1 sector     1 pass: the word is broadcast
//     a[2 * i]    2 lines,   8 sectors    2 passes: lanes i and i + 16 meet in a bank
//     a[32 * i]   32 lines, 32 sectors    32 passes: all are in bank 0
//     a[33 * i]   32 lines, 32 sectors    1 pass, which is why tiles are padded

#include "ir_tools/ptxsim/timing/coalescing.h"

enum { SECTOR_WORDS = SECTOR_BYTES / WORD_BYTES };

// The most different words that some lanes want from one bank. A wide access is aligned, so its
// first word conflicts exactly as its others do.
static uint32_t deepest_bank(WarpAccess access, Lanes lanes, bool shares_words) {
    uint64_t wanted[MEMORY_BANKS][SIM_WARP_SIZE];
    uint8_t depths[MEMORY_BANKS] = {0};
    uint32_t deepest = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t word = access.addresses[lane] / WORD_BYTES;
        uint32_t bank = word % MEMORY_BANKS, depth = 0;
        while (depth < depths[bank] && !(shares_words && wanted[bank][depth] == word))
            depth++;
        if (depth == depths[bank])
            wanted[bank][depths[bank]++] = word;
        deepest = MAX(deepest, depth + 1);
    }
    return deepest;
}

static bool lanes_pair_up(WarpAccess access, unsigned distance) {
    FOR_EACH_LANE(lane, access.lanes) {
        unsigned other = lane ^ distance;
        if (access.lanes & lane_bit(other) && access.addresses[lane] != access.addresses[other])
            return false;
    }
    return true;
}

// A pass moves 128 bytes, so wide accesses go by halves or quarters of a warp. Twice as many lanes
// go together if neighbours want the same address.
uint32_t count_bank_passes(WarpAccess access, bool shares_words) {
    uint32_t group_size = MIN(SIM_WARP_SIZE, MEMORY_BANKS * WORD_BYTES / access.size);
    bool is_wide = group_size < SIM_WARP_SIZE;
    if (is_wide && shares_words && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)))
        group_size *= 2;
    uint32_t passes = 0;
    for (uint32_t first = 0; first < SIM_WARP_SIZE; first += group_size) {
        Lanes group = (Lanes)low_mask(group_size) << first;
        passes += deepest_bank(access, access.lanes & group, shares_words);
    }
    return passes;
}

uint32_t count_distinct_addresses(WarpAccess access) {
    uint32_t count = 0;
    for (Lanes rest = access.lanes; rest; count++) {
        uint64_t address = access.addresses[first_lane(rest)];
        FOR_EACH_LANE(lane, rest)
            if (access.addresses[lane] == address)
                rest &= ~lane_bit(lane);
    }
    return count;
}

// Searches from the end, since a lane is most often in its neighbour's line.
static LineRequest *request_for(Requests *requests, uint64_t number) {
    for (uint32_t index = requests->count; index--;)
        if (requests->lines[index].number == number)
            return &requests->lines[index];
    requests->lines[requests->count] = (LineRequest){.number = number};
    return &requests->lines[requests->count++];
}

void coalesce(WarpAccess access, Requests *requests) {
    uint32_t lane_words = (uint32_t)low_mask((access.size + WORD_BYTES - 1) / WORD_BYTES);
    requests->count = 0;
    FOR_EACH_LANE(lane, access.lanes) {
        LineRequest *request = request_for(requests, access.addresses[lane] / LINE_BYTES);
        uint32_t offset = access.addresses[lane] % LINE_BYTES;
        request->sectors |= 1 << offset / SECTOR_BYTES;
        request->words |= lane_words << offset / WORD_BYTES;
        request->lane_count++;
    }
}

Sectors partial_sectors(const LineRequest *request) {
    Sectors partial = 0;
    for (unsigned sector = 0; sector < LINE_SECTORS; sector++)
        if (~request->words >> sector * SECTOR_WORDS & low_mask(SECTOR_WORDS))
            partial |= 1 << sector;
    return partial & request->sectors;
}
