// The settings that ptxsim.h describes, read from the environment once.
#pragma once

#include "common/support/basics.h"

typedef struct {
    const char *stats_path;
    bool schedules_randomly, perturbs_approximations, checks_races, fuses;
    uint64_t schedule_seed, approximation_seed;
} Settings;

const Settings *settings(void);
