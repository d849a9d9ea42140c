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

// From now on run_clusters leaves the order of blocks and warps to that function, which has the
// three below.
void replace_rounds(void (*run)(Scheduler *));

Cluster *start_next_cluster(Scheduler *scheduler);

// Those that have ended are no longer resident.
void retire_clusters(Scheduler *scheduler);

#define WAITS_FOR_EVER "every thread of the block waits at a barrier that cannot open"
#define LOOPS_FOR_EVER "every thread loops or waits, and none can go on"

_Noreturn void report_deadlock(const Cluster *cluster, const char *reason);

// Ends the launch at once.
_Noreturn void end_launch(SimFault result);

// What the caller is about to do shows the order of blocks, or cannot be undone. So in a wave this
// does not return: the wave is undone, and the cluster runs again on one core.
void require_order(void);
