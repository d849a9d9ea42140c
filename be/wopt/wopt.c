// WOPT's stretch of the pass table.

#include "be/wopt/analysis/summaries.h"
#include "be/wopt/passes.h"
#include "be/wopt/text/text.h"

#define PASS(name, run, flags, summary)                                                            \
    { name, run, "opt", flags, summary }

#define CLEAN_UP(flags)                                                                            \
    PASS("simplify", simplify, flags, "propagate, fold and number values"),                        \
        PASS("dead_code", remove_dead_code, flags, "remove unused instructions"),                  \
        PASS("control_flow", clean_control_flow, flags, "join blocks and bypass empty ones")

static const Pass passes[] = {
    PASS("read_whirl", read_whirl, PASS_REQUIRED, "WHIRL to SSA"),

    // These feed each other: unrolling makes offsets constant, which lets variables be promoted,
    // which makes more counts and addresses known.
    PASS("promote", promote_variables, PASS_REPEATS, "split local variables into registers"),
    CLEAN_UP(PASS_REPEATS),
    PASS("inline_calls", inline_resolved_calls, PASS_REPEATS,
         "inline indirect calls of known targets"),
    PASS("choices", split_choices, PASS_REPEATS, "branch on pointers that choose between locals"),
    PASS("index_parameters", index_parameters_in_place, PASS_REPEATS,
         "index a kernel's parameters in place, not their copies"),
    PASS("loads", remove_redundant_loads, PASS_REPEATS, "remove redundant loads"),
    PASS("rotate", rotate_loops, PASS_REPEATS, "move loops' tests to the bottom"),
    CLEAN_UP(PASS_REPEATS),
    PASS("if_convert", convert_ifs, PASS_REPEATS, "turn short branches into selects"),
    PASS("thread_jumps", thread_jumps, PASS_REPEATS, "skip branches that an edge decides"),
    PASS("dead_stores", remove_dead_stores, PASS_REPEATS, "remove stores that nothing reads"),
    // After if-conversion, which finds minima, and once no dead store follows a call.
    PASS("tail_recursion", eliminate_tail_recursion, PASS_REPEATS,
         "turn tail and accumulator recursion into loops"),
    PASS("dead_loops", remove_dead_loops, PASS_REPEATS, "remove loops that have no effect"),
    PASS("unroll_fully", unroll_loops_fully, PASS_REPEATS, "replace counted loops by their trips"),

    PASS("forget_lifetimes", forget_lifetimes, PASS_REQUIRED,
         "drop the marks that only promotion reads"),
    PASS("tables", make_tables_static, 0, "make constant local tables static"),
    PASS("pass_parameters", pass_parameters_in_place, 0,
         "let calls read a kernel's parameters in place"),
    PASS("twin_branches", merge_twin_branches, 0, "share what two branches on one test compute"),
    PASS("powers", cheapen_powers, 0, "under fast math, multiply for small powers"),
    PASS("reductions", make_warp_reductions, 0, "turn integer butterflies into redux"),

    // From here on a local variable may have addresses that promotion does not look for.
    PASS("spaces", infer_spaces, 0, "infer memory spaces"),
    PASS("spaces", infer_spaces, 0, NULL), // For pointers in parameters that are now read in place.
    PASS("congruent_phis", merge_congruent_phis, 0, "merge loop variables that are always equal"),
    PASS("demanded_bits", drop_undemanded_bits, 0, "remove work on bits that nothing uses"),
    CLEAN_UP(0),
    PASS("ranges", use_ranges, 0, "use what tests say about ranges"),
    PASS("offsets", extract_offsets, 0, "move constants from addresses into accesses"),
    CLEAN_UP(0),

    PASS("alignments", share_alignments, 0, "tell accesses what their neighbours know"),
    PASS("bounds", share_bounds, 0, "share one subtraction among bounds tests"),
    PASS("hoist", hoist_invariants, 0, "move invariant code out of loops"),
    PASS("keep_in_register", keep_locations_in_registers, 0, "move stores out of loops"),
    PASS("version_loops", version_loops, 0, "give loops a faster version behind a run-time test"),
    PASS("division", cheapen_divisions, 0, "divide by constants with multiplications"),
    PASS("unroll_partly", unroll_loops_partly, 0, "do several trips of a loop at once"),
    CLEAN_UP(0),

    PASS("offsets", extract_offsets, 0, NULL),
    CLEAN_UP(0),
    PASS("neighbours", reduce_to_neighbours, 0, "compute addresses from nearby ones"),
    PASS("dead_code", remove_dead_code, 0, NULL),
    PASS("induction", reduce_inductions, 0, "step pointers through loops"),
    PASS("dead_code", remove_dead_code, 0, NULL),
    PASS("bounds", share_bounds, 0, NULL),
    PASS("forget_promises", forget_promises, 0, "let sums that differ only in sign be merged"),
    CLEAN_UP(0),
    PASS("version_stretches", version_stretches, 0,
         "batch and align accesses behind a run-time test"),
    PASS("unroll_widened", unroll_widened_loops, 0, "put more merged loads in flight"),
    PASS("loads", remove_redundant_loads, 0, NULL),
    PASS("dead_stores", remove_dead_stores, 0, NULL),
    PASS("hoist", hoist_invariants, 0, NULL),
    PASS("common", hoist_common_values, 0, "compute once what several arms compute"),
    PASS("division_bypass", bypass_wide_divisions, 0, "divide in 32 bits when the operands fit"),
    CLEAN_UP(0),
    PASS("sink", sink_instructions, 0, "move instructions down to their uses"),
    PASS("annotate", annotate_accesses, 0, "record alignment, objects and read-only loads"),
    PASS("reciprocals", share_reciprocals, 0, "share a reciprocal among IEEE divisions"),
    PASS("call_spaces", summarize_calls, 0, "tell callees the spaces of their arguments"),
    PASS("explain", explain_costs, PASS_REQUIRED, "remark on local memory and generic accesses"),

    PASS("write_whirl", write_whirl, PASS_REQUIRED, "SSA to low WHIRL"),
};

static bool takes(const Function *function, bool is_optimized) {
    return options.run_wopt && is_optimized && function->level < WHIRL_LOW;
}

const Phase wopt_phase = {
    .group = "WOPT",
    .passes = passes,
    .pass_count = COUNT_OF(passes),
    .takes = takes,
    .takes_callers_first = true,
    .begin_module = begin_summaries,
    .form = "SSA",
    .print = write_ssa,
    .parse = parse_ssa,
    .settle = settle_ssa,
    .verify = verify_ssa,
};
