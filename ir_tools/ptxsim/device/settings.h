// The settings that ptxsim.h describes, read from the environment once.
#pragma once

#include "common/support/basics.h"

typedef struct {
    const char *stats_path, *checked_kernels;
    bool schedules_randomly, perturbs_approximations, fuses;
    bool checks_races, checks_global_races, checks_uninitialized, is_strict;
    uint64_t schedule_seed, approximation_seed, stack_limit;
    uint32_t jobs;
    int error_status;
} Settings;

const Settings *settings(void);
