// Which accesses synchronization has put in order, for the race check. These do nothing unless it
// is on.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

typedef struct {
    uint64_t time;  // Zero for none.
    uint32_t block; // Counts the launch's blocks as they start.
    uint32_t thread : 10, place : 21, is_in_flight : 1;
} Event;

void start_clocks(Cluster *cluster);
void free_clocks(Cluster *cluster);
void end_clocks(void); // Of the launch.

Event event_of(Thread thread); // Now, with no place.
SimDimensions block_of_event(Event event);

// Whether it is of an earlier cluster, whose shared memory the thread's may have taken over.
bool is_before_cluster(Event earlier, Thread thread);

bool happens_before(Event earlier, Thread thread);

// What the warps in `arrived` did so far comes before what those in `waiting` do next.
void record_barrier(Block *block, uint32_t arrived, uint32_t waiting);
void record_warp_barrier(Block *block, uint32_t warp, Lanes lanes, Lanes exited);

// Any release pairs with any later acquire.
void record_release(Block *block, uint32_t warp);
void record_acquire(Block *block, uint32_t warp);

// These pair only through the same object, such as an mbarrier.
void record_signal(Block *block, uint32_t warp, const void *object);
void record_wait(Block *block, uint32_t warp, const void *object);
