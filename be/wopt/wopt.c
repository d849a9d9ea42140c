// WOPT's stretch of the pass table.

#include "be/wopt/passes.h"

#define PASS(name, run, flags, summary)                                                            \
    { name, run, "opt", flags, summary }

static const Pass passes[] = {
    PASS("read_whirl", read_whirl, PASS_REQUIRED, "WHIRL to SSA"),

    PASS("promote", promote_variables, PASS_REPEATS, "split local variables into registers"),
    PASS("simplify", simplify, PASS_REPEATS, "propagate, fold and number values"),
    PASS("dead_code", remove_dead_code, PASS_REPEATS, "remove unused instructions"),
    PASS("control_flow", clean_control_flow, PASS_REPEATS, "join blocks and bypass empty ones"),

    PASS("spaces", infer_spaces, 0, "infer memory spaces"),
    PASS("simplify", simplify, 0, NULL),
    PASS("dead_code", remove_dead_code, 0, NULL),
    PASS("annotate", annotate_accesses, 0, "record alignment, objects and read-only loads"),

    PASS("write_whirl", write_whirl, PASS_REQUIRED, "SSA to low WHIRL"),
};

const Phase wopt_phase = {
    .group = "WOPT",
    .passes = passes,
    .pass_count = COUNT_OF(passes),
    .print = print_ssa,
    .verify = verify_ssa,
};
