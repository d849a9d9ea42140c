#include "ir_tools/ptxsim/device/settings.h"

#include "ir_tools/ptxsim/ptxsim.h"

#include <stdlib.h>

static bool read_seed(const char *variable, uint64_t *seed) {
    const char *text = getenv(variable);
    if (!text || !*text)
        return false;
    char *end;
    *seed = strtoull(text, &end, 10);
    if (*end)
        sim_refuse("a seed is a whole number, and %s is '%s'", variable, text);
    return true;
}

const Settings *settings(void) {
    static Settings values;
    static bool is_read;
    if (!is_read) {
        is_read = true;
        values.stats_path = getenv(SIM_STATS_VARIABLE);
        values.fuses = getenv(SIM_FUSE_VARIABLE);
        values.checks_races = getenv(SIM_RACES_VARIABLE);
        values.schedules_randomly = read_seed(SIM_SCHEDULE_VARIABLE, &values.schedule_seed);
        values.perturbs_approximations = read_seed(SIM_APPROX_VARIABLE, &values.approximation_seed);
    }
    return &values;
}
