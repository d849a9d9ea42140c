// Two accesses to a byte of shared memory race if they come from different threads, one of them
// changes the byte, neither is atomic or volatile, and no synchronization lies between them.
//
// Time is a counter that each synchronization advances. Each byte remembers its last write and two
// of its reads. Each warp knows up to what time it is ordered after every other warp, and each lane
// after every other lane of its warp. A release publishes all that its warp knows, and an acquire
// learns all that was published, whatever the address. That can miss a race but never invents one.

#include "ir_tools/ptxsim/device/races.h"

#include "ir_tools/ptxsim/device/faults.h"

#include <string.h>

typedef struct {
    uint64_t time; // Zero for none.
    uint32_t thread, line;
} Event;

typedef struct {
    Event write, reads[2];
} History;

typedef struct Races {
    uint64_t now, start; // Events before `start` belong to an earlier block.
    uint64_t published[MAX_WARPS], after_warp[MAX_WARPS][MAX_WARPS];
    uint64_t after_lane[MAX_WARPS][SIM_WARP_SIZE][SIM_WARP_SIZE];
    History bytes[];
} Races;

void reset_races(Block *block) {
    if (!block->races)
        block->races = allocate_or_refuse(sizeof(Races) + shared_span(block) * sizeof(History));
    block->races->start = ++block->races->now;
}

static bool is_ordered(const Races *races, Event earlier, uint32_t thread) {
    uint32_t warp = thread / SIM_WARP_SIZE, other_warp = earlier.thread / SIM_WARP_SIZE;
    if (earlier.time < races->start || earlier.thread == thread ||
        earlier.time <= races->after_warp[warp][other_warp])
        return true;
    return warp == other_warp &&
           earlier.time <=
               races->after_lane[warp][thread % SIM_WARP_SIZE][earlier.thread % SIM_WARP_SIZE];
}

static void check_order(Thread thread, const uint8_t *byte, const char *access, Event earlier,
                        const char *earlier_access) {
    const Block *block = thread.block;
    if (is_ordered(block->races, earlier, thread_number(thread)))
        return;
    SimDimensions other = unflatten(earlier.thread, block->launch->shape.block);
    report_fault(
        thread, SIM_RACE,
        "no barrier separates this %s of shared address 0x%tx from the %s by thread (%u,%u,%u) "
        "on line %u",
        access, byte - block->shared, earlier_access, other.x, other.y, other.z, earlier.line);
}

static History *history_of(Thread thread, const uint8_t *bytes) {
    const Block *block = thread.block;
    return block->races && is_shared(block, bytes) ? &block->races->bytes[bytes - block->shared]
                                                   : NULL;
}

static Event this_event(Thread thread) {
    Place place;
    engine_of(thread.block)->describe_place(thread.block->warps[thread.warp], 0, &place);
    return (Event){thread.block->races->now, thread_number(thread), place.line};
}

// The first read stays until one that is ordered after it comes, and the second is the latest.
void record_read(Thread thread, const uint8_t *bytes, unsigned size) {
    History *history = history_of(thread, bytes);
    for (unsigned offset = 0; history && offset < size; offset++, history++) {
        Event event = this_event(thread);
        check_order(thread, bytes + offset, "read", history->write, "write");
        history->reads[!is_ordered(thread.block->races, history->reads[0], event.thread)] = event;
    }
}

void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size) {
    History *history = history_of(thread, bytes);
    if (!history || !memcmp(bytes, data, size))
        return;
    for (unsigned offset = 0; offset < size; offset++, history++) {
        check_order(thread, bytes + offset, "write", history->write, "write");
        check_order(thread, bytes + offset, "write", history->reads[0], "read");
        check_order(thread, bytes + offset, "write", history->reads[1], "read");
        history->write = this_event(thread);
    }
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
        times[index] = races->now;
    }
    FOR_EACH_LANE(index, waiting)
        learn(races->after_warp[index], times);
    races->now++;
}

void record_warp_barrier(Block *block, uint32_t warp, Lanes lanes, Lanes exited) {
    Races *races = block->races;
    if (!races)
        return;
    uint64_t times[SIM_WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, lanes | exited) {
        learn(times, races->after_lane[warp][lane]);
        times[lane] = races->now;
    }
    FOR_EACH_LANE(lane, lanes)
        learn(races->after_lane[warp][lane], times);
    races->now++;
}

void record_release(Block *block, uint32_t warp) {
    Races *races = block->races;
    if (!races)
        return;
    learn(races->published, races->after_warp[warp]);
    races->published[warp] = races->now++;
}

void record_acquire(Block *block, uint32_t warp) {
    Races *races = block->races;
    if (races)
        learn(races->after_warp[warp], races->published);
}
