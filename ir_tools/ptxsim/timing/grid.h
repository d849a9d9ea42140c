// Runs one launch on the modelled SMs.
#pragma once

#include "ir_tools/ptxsim/device/scheduler.h"
#include "ir_tools/ptxsim/timing/multiprocessor.h"

// What lasts from one launch to the next.
typedef struct {
    uint32_t sm_count;
    Cycle now;
    L2 l2;
    Port block_starts;
    Multiprocessor *sms;
} Chip;

void make_chip(Chip *chip, uint32_t sm_count);

// Runs the scheduler's clusters, and adds to their kernel's profile.
void time_grid(Chip *chip, Scheduler *scheduler);
