// Tells a launch that will never end from one that is only slow.
#pragma once

#include "ir_tools/ptxsim/timing/multiprocessor.h"

typedef struct {
    Cycle stored_at; // The launch's last store, or its start.
    Cycle watch_ends_at;
    unsigned failed_watches;
} SpinWatch;

// Call it after each cycle.
bool spins_for_ever(SpinWatch *watch, Launch *launch, Multiprocessor *sms, uint32_t sm_count,
                    Cycle now);

// The warp has jumped, and its SM is watched.
void watch_warp(TimedWarp *warp);
