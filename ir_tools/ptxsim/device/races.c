// Happens-before race detection. Two accesses to a byte race if they come from different threads of
// a launch, one of them changes the byte, neither is atomic or volatile, and no synchronization
// lies between them.
//
// Time is a counter that each synchronization advances. Each byte remembers its last write and two
// of its reads. Each warp knows up to what time it is ordered after every other warp of its block,
// and each lane after every other lane of its warp. A release publishes all that its warp knows,
// and an acquire learns all that was published, whatever the address. Between blocks, it is enough
// that the one has released and the other acquired since. That can miss a race but never invents
// one.

#include "ir_tools/ptxsim/device/races.h"

#include "common/support/map.h"
#include "ir_tools/ptxsim/device/findings.h"
#include "ir_tools/ptxsim/device/settings.h"

#include <string.h>

enum { WORD_BYTES = 4, PAGE_WORDS = 64, PAGE_BYTES = PAGE_WORDS * WORD_BYTES };

typedef struct {
    uint64_t time;  // Zero for none.
    uint32_t block; // This and `place` are positions in the record's lists.
    uint32_t thread : 10, place : 22;
} Event;

typedef struct {
    Event write, reads[2];
} History;

// A word's bytes share one history until an access takes only some of them.
typedef struct {
    History whole, *bytes;
} Word;

typedef struct {
    SimDimensions index;
    uint64_t last_release;
} StartedBlock;

static struct {
    Arena arena;
    uint64_t now;
    Map pages; // Of words, by the host's address.
    VECTOR(StartedBlock) blocks;
    VECTOR(Place) places;
    Map place_numbers;
} record;

typedef struct Races {
    uint32_t block; // Its position in the record.
    uint64_t last_acquire;
    uint64_t published[MAX_WARPS], after_warp[MAX_WARPS][MAX_WARPS];
    uint64_t after_lane[MAX_WARPS][SIM_WARP_SIZE][SIM_WARP_SIZE];
} Races;

// The access that is being recorded.
typedef struct {
    Thread thread;
    Event event;
    const uint8_t *bytes;
    const Block *owner; // Whose shared memory it is. Null for global memory.
    bool is_write;
} Visit;

// What an earlier block left in `races` is older than any event to come.
void start_race_check(Block *block) {
    if (!block->races)
        block->races = allocate_or_refuse(sizeof(Races));
    block->races->block = record.blocks.count;
    PUSH(&record.arena, record.blocks, (StartedBlock){block->index});
    record.now++;
}

void end_race_check(void) {
    arena_release(&record.arena);
    memset(&record, 0, sizeof record);
}

static bool is_after_other_block(const Visit *visit, Event earlier) {
    const Block *block = visit->thread.block;
    bool had_memory_before =
        visit->owner && earlier.block < block->cluster->blocks[0]->races->block;
    return had_memory_before || (earlier.time <= record.blocks.items[earlier.block].last_release &&
                                 earlier.time < block->races->last_acquire);
}

static bool is_ordered(const Visit *visit, Event earlier) {
    if (!earlier.time)
        return true;
    if (earlier.block != visit->event.block)
        return is_after_other_block(visit, earlier);
    const Races *races = visit->thread.block->races;
    uint32_t warp = visit->thread.warp, other_warp = earlier.thread / SIM_WARP_SIZE;
    if (earlier.thread == visit->event.thread ||
        earlier.time <= races->after_warp[warp][other_warp])
        return true;
    const uint64_t *after_lane = races->after_lane[warp][visit->thread.lane];
    return warp == other_warp && earlier.time <= after_lane[earlier.thread % SIM_WARP_SIZE];
}

static void check_order(const Visit *visit, Event earlier, const char *earlier_access) {
    if (is_ordered(visit, earlier))
        return;
    SimDimensions thread = unflatten(earlier.thread, visit->thread.block->launch->shape.block);
    SimDimensions block = record.blocks.items[earlier.block].index;
    uint64_t address = visit->owner ? (uint64_t)(visit->bytes - visit->owner->shared)
                                    : address_of_bytes(visit->bytes);
    report_finding(visit->thread, FINDING_RACE, &record.places.items[earlier.place],
                   "no barrier separates this %s of %s address 0x%lx from the %s by thread "
                   "(%u,%u,%u) of block (%u,%u,%u)",
                   visit->is_write ? "write" : "read", visit->owner ? "shared" : "global", address,
                   earlier_access, thread.x, thread.y, thread.z, block.x, block.y, block.z);
}

// The first read stays until one that is ordered after it comes, and the second is the latest.
static void visit_history(const Visit *visit, History *history) {
    check_order(visit, history->write, "write");
    if (!visit->is_write) {
        history->reads[!is_ordered(visit, history->reads[0])] = visit->event;
        return;
    }
    check_order(visit, history->reads[0], "read");
    check_order(visit, history->reads[1], "read");
    history->write = visit->event;
}

static Word *word_at(uintptr_t address) {
    MapValue *page = map_at(&record.arena, &record.pages, address / PAGE_BYTES);
    if (!page->pointer)
        page->pointer = NEW_ARRAY(&record.arena, Word, PAGE_WORDS);
    return (Word *)page->pointer + address % PAGE_BYTES / WORD_BYTES;
}

// The history of the bytes from `address` on. Sets `size` to how many share it.
static History *history_at(uintptr_t address, uintptr_t end, unsigned *size) {
    Word *word = word_at(address);
    bool is_whole = !word->bytes && address % WORD_BYTES == 0 && end - address >= WORD_BYTES;
    *size = is_whole ? WORD_BYTES : 1;
    if (is_whole)
        return &word->whole;
    if (!word->bytes) {
        word->bytes = NEW_ARRAY(&record.arena, History, WORD_BYTES);
        for (unsigned byte = 0; byte < WORD_BYTES; byte++)
            word->bytes[byte] = word->whole;
    }
    return &word->bytes[address % WORD_BYTES];
}

static uint32_t place_number(Thread thread) {
    Place place = place_of(thread);
    uint64_t key =
        hash_mix(hash_mix(place.line, (uintptr_t)place.mnemonic), (uintptr_t)place.function);
    MapValue *count = map_at(&record.arena, &record.place_numbers, key);
    if (!count->number) {
        PUSH(&record.arena, record.places, place);
        count->number = record.places.count;
    }
    return (uint32_t)count->number - 1;
}

static const Block *owner_of(const Cluster *cluster, const uint8_t *bytes) {
    for (uint32_t rank = 0; rank < cluster->block_count; rank++)
        if (is_shared(cluster->blocks[rank], bytes))
            return cluster->blocks[rank];
    return NULL;
}

static void record_access(Thread thread, const uint8_t *bytes, unsigned size, bool is_write) {
    const Races *races = thread.block->races;
    const Block *owner = owner_of(thread.block->cluster, bytes);
    if (!races || !(owner ? settings()->checks_races : settings()->checks_global_races))
        return;
    Event event = {record.now, races->block, thread_number(thread), place_number(thread)};
    Visit visit = {thread, event, bytes, owner, is_write};
    uintptr_t end = (uintptr_t)bytes + size;
    for (unsigned step; (uintptr_t)visit.bytes < end; visit.bytes += step)
        visit_history(&visit, history_at((uintptr_t)visit.bytes, end, &step));
}

void record_read(Thread thread, const uint8_t *bytes, unsigned size) {
    record_access(thread, bytes, size, false);
}

void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size) {
    if (memcmp(bytes, data, size) != 0)
        record_access(thread, bytes, size, true);
}

void forget_accesses(const uint8_t *bytes, uint64_t size) {
    uintptr_t address = (uintptr_t)bytes, end = address + size;
    for (unsigned step; record.pages.count && address < end; address += step)
        *history_at(address, end, &step) = (History){0};
}

static void learn(uint64_t *times, const uint64_t *others) {
    for (unsigned index = 0; index < MAX_WARPS; index++)
        times[index] = MAX(times[index], others[index]);
}

// A warp that has exited counts as having arrived.
void record_barrier(Block *block, uint32_t arrived, uint32_t waiting) {
    Races *races = block->races;
    if (!races)
        return;
    uint64_t times[MAX_WARPS] = {0};
    FOR_EACH_LANE(index, arrived | ~block->live_warps) {
        learn(times, races->after_warp[index]);
        times[index] = record.now;
    }
    FOR_EACH_LANE(index, waiting)
        learn(races->after_warp[index], times);
    record.now++;
}

void record_warp_barrier(Block *block, uint32_t warp, Lanes lanes, Lanes exited) {
    Races *races = block->races;
    if (!races)
        return;
    uint64_t times[SIM_WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, lanes | exited) {
        learn(times, races->after_lane[warp][lane]);
        times[lane] = record.now;
    }
    FOR_EACH_LANE(lane, lanes)
        learn(races->after_lane[warp][lane], times);
    record.now++;
}

void record_release(Block *block, uint32_t warp) {
    Races *races = block->races;
    if (!races)
        return;
    learn(races->published, races->after_warp[warp]);
    races->published[warp] = record.blocks.items[races->block].last_release = record.now++;
}

void record_acquire(Block *block, uint32_t warp) {
    Races *races = block->races;
    if (!races)
        return;
    learn(races->after_warp[warp], races->published);
    races->last_acquire = record.now;
}
