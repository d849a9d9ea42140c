// L2 and DRAM: a latency, and a port for each bandwidth.
//
// Little's law joins the two. An SM's share of DRAM is under 12 bytes a cycle, and an answer takes
// 673 cycles, so an SM must have 8 KB on the way to keep DRAM busy. That is one 4-byte load from
// every one of its 2,048 threads, all the time. With less a kernel is bound by latency, and more
// loads in flight make it faster. With more, they only queue here.
//
// Every port is reserved at the cycle of the instruction's issue, and the slowest decides. So
// requests come to each port in the order of time, whichever SM makes them.
// Not modelled: the two halves of L2, DRAM's pages and channels, the TLBs, and compression.

#include "ir_tools/ptxsim/timing/l2.h"

enum { BURST_SECTORS = DRAM_BURST_BYTES / SECTOR_BYTES };

uint64_t l2_share_bytes(uint32_t sm_count) {
    uint64_t set_bytes = (uint64_t)LINE_BYTES * L2_WAYS;
    return (uint64_t)CHIP_L2_KIB * 1024 * sm_count / CHIP_SMS / set_bytes * set_bytes;
}

L2 make_l2(Arena *arena, uint32_t sm_count) {
    double ticks = (double)TICKS_PER_CYCLE * CHIP_SMS / sm_count; // For a cycle of the whole chip.
    double dram_bytes_per_cycle =
        CHIP_DRAM_GB_PER_SECOND * 1e3 / CLOCK_MHZ * DRAM_EFFICIENCY_PERCENT / 100;
    return (L2){
        .cache = make_cache(arena, l2_share_bytes(sm_count), L2_WAYS, true),
        .sector_ticks = (uint64_t)(ticks * SECTOR_BYTES / CHIP_L2_BYTES_PER_CYCLE),
        .dram_sector_ticks = (uint64_t)(ticks * SECTOR_BYTES / dram_bytes_per_cycle),
        .atomic_ticks = (uint64_t)ticks,
    };
}

void reset_l2_counts(L2 *l2) {
    l2->bandwidth.busy = l2->dram.busy = l2->dram_bytes = 0;
    for (unsigned unit = 0; unit < L2_ATOMIC_UNITS; unit++)
        l2->atomic_units[unit].busy = 0;
}

static uint64_t count_of(Sectors sectors) {
    return (uint64_t)__builtin_popcount(sectors);
}

static Sectors whole_bursts(Sectors sectors) {
    for (unsigned first = 0; first < LINE_SECTORS; first += BURST_SECTORS) {
        Sectors burst = (Sectors)(low_mask(BURST_SECTORS) << first);
        if (sectors & burst)
            sectors |= burst;
    }
    return sectors;
}

static Cycle use_dram(L2 *l2, Cycle now, Sectors sectors) {
    l2->dram_bytes += count_of(sectors) * SECTOR_BYTES;
    return reserve_ticks(&l2->dram, now, count_of(sectors) * l2->dram_sector_ticks);
}

// Returns the earliest that an SM can have them. A second reader waits for the first one's miss.
static Cycle fetch_sectors(L2 *l2, Cycle now, CacheLine *line, Sectors sectors) {
    if (sectors & ~line->present) {
        Sectors fetched = whole_bursts(sectors & ~line->present) & ~line->present;
        line->filled_at = use_dram(l2, now, fetched) + DRAM_LATENCY;
        line->present |= fetched;
    }
    return line->filled_at;
}

// A sector that becomes dirty pays for its write to DRAM at once. In a long kernel it would push
// another dirty one out, and a short kernel should not look cheaper for leaving its results in L2.
static Cycle make_dirty(L2 *l2, Cycle now, CacheLine *line, Sectors sectors) {
    Sectors newly_dirty = sectors & ~line->dirty;
    line->present |= sectors;
    line->dirty |= sectors;
    return newly_dirty ? use_dram(l2, now, newly_dirty) : now;
}

Cycle read_l2(L2 *l2, Cycle now, uint64_t line_number, Sectors sectors) {
    Cycle served = reserve_ticks(&l2->bandwidth, now, count_of(sectors) * l2->sector_ticks);
    Cycle filled = fetch_sectors(l2, now, claim_line(&l2->cache, line_number), sectors);
    return MAX(served + L2_LATENCY, filled);
}

Cycle write_l2(L2 *l2, Cycle now, const LineRequest *request) {
    Sectors partial = partial_sectors(request);
    uint64_t passes = count_of(request->sectors & ~partial) + count_of(partial) * L2_UPDATE_PASSES;
    Cycle served = reserve_ticks(&l2->bandwidth, now, passes * l2->sector_ticks);
    Cycle written = make_dirty(l2, now, claim_line(&l2->cache, request->number), request->sectors);
    return MAX(served, written);
}

// A line belongs to one unit, so atomics on one address go no faster for coming from many SMs.
Cycle update_l2(L2 *l2, Cycle now, const LineRequest *request) {
    uint64_t sectors = count_of(request->sectors);
    uint32_t words = (uint32_t)__builtin_popcount(request->words);
    uint64_t turns = (request->lane_count + words - 1) / words;
    Port *unit = &l2->atomic_units[hash_mix(0, request->number) % L2_ATOMIC_UNITS];
    Cycle started = reserve_ticks(unit, now, sectors * turns * l2->atomic_ticks);
    Cycle served =
        reserve_ticks(&l2->bandwidth, now, sectors * L2_UPDATE_PASSES * l2->sector_ticks);
    CacheLine *line = claim_line(&l2->cache, request->number);
    Cycle filled = fetch_sectors(l2, now, line, request->sectors);
    make_dirty(l2, now, line, request->sectors);
    return MAX(MAX(started + turns - 1, served) + L2_LATENCY, filled);
}

void evict_from_l2(L2 *l2, uint64_t address, uint64_t size) {
    if (size / LINE_BYTES >= (uint64_t)l2->cache.set_count * l2->cache.ways) {
        empty_cache(&l2->cache);
        return;
    }
    for (uint64_t line = address / LINE_BYTES; line * LINE_BYTES < address + size; line++)
        evict_line(&l2->cache, line);
}
