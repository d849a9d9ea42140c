#include "be/vho/vho.h"

static const Pass passes[] = {
    {"vho", lower_very_high, "vho", PASS_REQUIRED,
     "lower switches, aggregates and expressions that hold statements"},
    {"lower", flatten_control_flow, "low", PASS_REQUIRED,
     "turn structured control flow into labels and branches"},
};

const Phase vho_phase = {.group = "VHO", .passes = passes, .pass_count = COUNT_OF(passes)};
