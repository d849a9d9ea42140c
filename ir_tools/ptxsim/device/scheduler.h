// Runs clusters on one core.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

#include <setjmp.h>
#include <stdatomic.h>

// Zeroed but for its launch and its limits, it is ready for use.
typedef struct {
    Launch *launch;
    Arena arena;
    VECTOR(Cluster *) clusters; // The first `resident_count` run. The others wait to be used again.
    uint32_t resident_count;
    uint64_t next, end; // The clusters that have yet to start.

    // Once the launch's work has reached this, no cluster starts unless another awaits it. In a
    // wave, the running one stops too.
    uint64_t work_limit;
    const atomic_bool *is_called_off; // In a wave.

    uint64_t polling_rounds, idle_rounds, watched_state;
    uint64_t random;
    jmp_buf stop;
    SimFault result;
} Scheduler;

// Runs the clusters from `next` to `end`. Returns false if end_launch or require_order stopped
// them.
bool run_clusters(Scheduler *scheduler);

void free_scheduler(Scheduler *scheduler);

// Ends the launch at once.
_Noreturn void end_launch(SimFault result);

// What the caller is about to do shows the order of blocks, or cannot be undone. So in a wave this
// does not return: the wave is undone, and the cluster runs again on one core.
void require_order(void);
