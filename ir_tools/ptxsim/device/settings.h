// The settings that ptxsim.h describes, read from the environment once.
#pragma once

#include "common/support/basics.h"

// If set, CUDA programs run their machine code. libptxsim.a has no engine for that.
#define SASS_VARIABLE "PTXSIM_SASS"

typedef struct {
    const char *stats_path, *checked_kernels;
    bool schedules_randomly, perturbs_approximations, fuses;
    bool runs_sass, checks_races, checks_global_races, checks_uninitialized, is_strict;
    uint64_t schedule_seed, approximation_seed, stack_limit;
    uint32_t jobs;
    int error_status;
} Settings;

const Settings *settings(void);
