// Runs clusters on one core.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

#include <setjmp.h>

// Zeroed but for its launch, it is ready for use.
typedef struct {
    Launch *launch;
    Arena arena;
    VECTOR(Cluster *) clusters; // The first `resident_count` run. The others wait to be used again.
    uint32_t resident_count;
    uint64_t next, end; // The clusters that have yet to start.
    uint64_t polling_rounds, idle_rounds, watched_state;
    uint64_t random;
    jmp_buf stop;
    SimFault result;
} Scheduler;

// Runs the clusters from `next` to `end`. Returns false if end_launch stopped them.
bool run_clusters(Scheduler *scheduler);

void free_scheduler(Scheduler *scheduler);

// Ends the launch at once.
_Noreturn void end_launch(SimFault result);
