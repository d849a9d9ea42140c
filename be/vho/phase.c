#include "be/vho/vho.h"

static const Pass passes[] = {
    {"vho", lower_very_high, "vho", PASS_REQUIRED,
     "lower switches, aggregates and expressions that hold statements"},
    {"lower", flatten_control_flow, "low", PASS_REQUIRED,
     "turn structured control flow into labels and branches"},
};

static bool takes(const Function *function, bool is_optimized) {
    (void)is_optimized;
    return function->level < WHIRL_MIDDLE;
}

const Phase vho_phase = {
    .group = "VHO",
    .passes = passes,
    .pass_count = COUNT_OF(passes),
    .takes = takes,
    .dumps_its_input = true,
};
