// Happens-before race detection. Two accesses to a byte race if they come from different threads of
// a launch, one of them changes the byte, neither is atomic or volatile, and no synchronization
// lies between them.
//
// Each byte remembers its last write and two of its reads, and clocks.c knows what is in order. An
// asynchronous access is in order with nothing while it is in flight. It then counts as made by the
// thread that waited for it.

#include "ir_tools/ptxsim/device/races.h"

#include "common/support/map.h"
#include "ir_tools/ptxsim/device/distributed.h"
#include "ir_tools/ptxsim/device/findings.h"
#include "ir_tools/ptxsim/device/settings.h"

#include <string.h>

enum { WORD_BYTES = 4, CHUNK_BYTES = 16, PAGE_WORDS = 64, PAGE_BYTES = PAGE_WORDS * WORD_BYTES };

typedef struct {
    Event write, reads[2];
} History;

// A word's bytes share one history until an access takes only some of them.
typedef struct {
    History whole, *bytes;
} Word;

// Several asynchronous reads of a chunk may be in flight.
typedef struct {
    Event latest;
    uint32_t count;
} Readers;

static struct {
    Arena arena;
    Map pages;   // Of words, by the host's address.
    Map readers; // By chunk.
    VECTOR(Place) places;
    Map place_numbers;
} record;

// The access that is being recorded.
typedef struct {
    Thread thread;
    Event event;
    const uint8_t *bytes;
    const Block *owner; // Whose shared memory it is. Null for global memory.
    bool is_write;
} Visit;

void end_race_check(void) {
    arena_release(&record.arena);
    memset(&record, 0, sizeof record);
    end_clocks();
}

static bool is_ordered(const Visit *visit, Event earlier) {
    if (!earlier.time || (visit->owner && is_before_cluster(earlier, visit->thread)))
        return true;
    return !earlier.is_in_flight && happens_before(earlier, visit->thread);
}

static void check_order(const Visit *visit, Event earlier, const char *earlier_access) {
    if (is_ordered(visit, earlier))
        return;
    SimDimensions thread = unflatten(earlier.thread, visit->thread.block->launch->shape.block);
    SimDimensions block = block_of_event(earlier);
    uint64_t address = visit->owner ? (uint64_t)(visit->bytes - visit->owner->shared)
                                    : address_of_bytes(visit->bytes);
    report_finding(visit->thread, FINDING_RACE, &record.places.items[earlier.place],
                   "no %s separates this %s of %s address 0x%lx from the %s%s by thread "
                   "(%u,%u,%u) of block (%u,%u,%u)",
                   earlier.is_in_flight ? "wait" : "barrier", visit->is_write ? "write" : "read",
                   visit->owner ? "shared" : "global", address,
                   earlier.is_in_flight ? "asynchronous " : "", earlier_access, thread.x, thread.y,
                   thread.z, block.x, block.y, block.z);
}

static Readers *readers_at(const uint8_t *bytes) {
    return map_get(&record.readers, (uintptr_t)bytes / CHUNK_BYTES).pointer;
}

static void check_last_write(const Visit *visit, History *history) {
    check_order(visit, history->write, "write");
}

// The first read stays until one that is ordered after it comes, and the second is the latest.
static void add_read(const Visit *visit, History *history) {
    history->reads[!is_ordered(visit, history->reads[0])] = visit->event;
}

static void check_and_add_read(const Visit *visit, History *history) {
    check_last_write(visit, history);
    add_read(visit, history);
}

static void add_write(const Visit *visit, History *history) {
    history->write = visit->event;
}

static void check_and_add_write(const Visit *visit, History *history) {
    const Readers *readers = readers_at(visit->bytes);
    if (readers && readers->count)
        check_order(visit, readers->latest, "read");
    check_last_write(visit, history);
    check_order(visit, history->reads[0], "read");
    check_order(visit, history->reads[1], "read");
    add_write(visit, history);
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

// Returns false if the bytes are not checked.
static bool start_visit(Visit *visit, Thread thread, const uint8_t *bytes) {
    if (!thread.block->races)
        return false;
    const Block *owner = owner_of(thread.block, bytes);
    if (!(owner ? settings()->checks_races : settings()->checks_global_races))
        return false;
    *visit = (Visit){thread, event_of(thread), bytes, owner};
    visit->event.place = place_number(thread);
    return true;
}

static void visit_bytes(Visit visit, unsigned size, void (*action)(const Visit *, History *)) {
    uintptr_t end = (uintptr_t)visit.bytes + size;
    for (unsigned step; (uintptr_t)visit.bytes < end; visit.bytes += step)
        action(&visit, history_at((uintptr_t)visit.bytes, end, &step));
}

void record_read(Thread thread, const uint8_t *bytes, unsigned size) {
    Visit visit;
    if (start_visit(&visit, thread, bytes))
        visit_bytes(visit, size, check_and_add_read);
}

void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size) {
    Visit visit;
    if (!start_visit(&visit, thread, bytes) || !memcmp(bytes, data, size))
        return;
    visit.is_write = true;
    visit_bytes(visit, size, check_and_add_write);
}

void check_after_write(Thread thread, const uint8_t *bytes, unsigned size) {
    Visit visit;
    if (start_visit(&visit, thread, bytes))
        visit_bytes(visit, size, check_last_write);
}

void begin_async_read(Thread thread, const uint8_t *chunk) {
    Visit visit;
    if (!start_visit(&visit, thread, chunk))
        return;
    visit_bytes(visit, CHUNK_BYTES, check_last_write);
    MapValue *entry = map_at(&record.arena, &record.readers, (uintptr_t)chunk / CHUNK_BYTES);
    if (!entry->pointer)
        entry->pointer = NEW(&record.arena, Readers);
    Readers *readers = entry->pointer;
    readers->count = is_before_cluster(readers->latest, thread) ? 1 : readers->count + 1;
    readers->latest = visit.event;
    readers->latest.is_in_flight = true;
}

void end_async_read(Thread waiter, const uint8_t *chunk) {
    Visit visit;
    if (!start_visit(&visit, waiter, chunk))
        return;
    readers_at(chunk)->count--;
    visit_bytes(visit, CHUNK_BYTES, add_read);
}

void begin_async_write(Thread thread, const uint8_t *bytes, unsigned size) {
    Visit visit;
    if (!start_visit(&visit, thread, bytes))
        return;
    visit.is_write = true;
    visit.event.is_in_flight = true;
    visit_bytes(visit, size, check_and_add_write);
}

void end_async_write(Thread waiter, const uint8_t *bytes, unsigned size) {
    Visit visit;
    if (start_visit(&visit, waiter, bytes))
        visit_bytes(visit, size, add_write);
}

void forget_accesses(const uint8_t *bytes, uint64_t size) {
    uintptr_t address = (uintptr_t)bytes, end = address + size;
    for (unsigned step; record.pages.count && address < end; address += step)
        *history_at(address, end, &step) = (History){0};
}
