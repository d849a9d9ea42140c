// Gives a stretch of straight code, such as an unrolled loop's body, a faster version behind one
// guard: loads rise into batches, and neighbouring accesses become known to be aligned.
//
// A stretch is a run of global accesses in one block, with little work and nothing that orders
// memory between them. All stretches are planned first, and then versioned last to first. If one is
// a whole loop and its guard is invariant, the loop is versioned, and the test is made once.

#include "be/wopt/passes.h"
#include "be/wopt/scalar/pressure.h"
#include "be/wopt/versions/stretch_plan.h"

enum { STEP_LIMIT = 128, GAP_LIMIT = 24 };
// In instructions: what a wait for memory and an access are worth, and what a branch costs.
enum { WAIT_WORTH = 4, ACCESS_WORTH = 2, BRANCH_COST = 2 };
// A test made before a loop is shared by its trips; and so many instructions are copied for each
// one's worth of gain.
enum { USUAL_TRIPS = 4, COPIES_PER_GAIN = 8 };

typedef struct {
    SsaFunction *function;
    Origins *origins;
    Pressure pressure;
    Order order;
    VECTOR(StretchPlan) plans;
} Versioner;

static Value *first_taking_part(const StretchPlan *plan) {
    FOR_EACH(step, plan->steps)
        if (step->takes_part)
            return step->access;
    return NULL;
}

static Value *last_taking_part(const StretchPlan *plan) {
    FOR_EACH_BACKWARD(step, plan->steps)
        if (step->takes_part)
            return step->access;
    return NULL;
}

static bool is_guard_invariant(const StretchPlan *plan, const Loop *loop) {
    unsigned varying = 0;
    FOR_EACH(test, plan->distances)
        for (unsigned index = 0; index < test->terms.count; index++)
            varying += varying_factors(loop, &test->terms.terms[index]);
    FOR_EACH(term, plan->multiples)
        varying += varying_factors(loop, term);
    return !varying;
}

static unsigned guard_cost(const StretchPlan *plan) {
    unsigned cost = plan->multiples.count ? plan->multiples.count + 2 : 0;
    FOR_EACH(test, plan->distances)
        cost += test->terms.count + 1;
    return cost;
}

static unsigned stretch_cost(const StretchPlan *plan) {
    unsigned cost = 0;
    const Value *end = last_taking_part(plan)->next;
    for (const Value *value = first_taking_part(plan); value != end; value = value->next)
        cost += value_cost(value);
    return cost;
}

// Decides whether to version the loop or the stretch, and what that gains after the guard's cost.
static void weigh(StretchPlan *plan) {
    unsigned gain = WAIT_WORTH * plan->waits_saved + ACCESS_WORTH * plan->accesses_saved;
    unsigned cost = guard_cost(plan), copied = 0;
    Loop *loop = plan->steps.items[0].access->block->loop;
    bool is_shared = cost && loop && is_guard_invariant(plan, loop);
    if (is_shared && plan->is_whole_loop && !obstacle_to_versioning(plan->function, loop)) {
        plan->loop = loop;
        copied = loop_cost(loop) / 2;
        cost /= USUAL_TRIPS;
    } else if (gain && cost) {
        copied = stretch_cost(plan);
        cost = BRANCH_COST + (is_shared ? cost / USUAL_TRIPS : cost);
    }
    plan->gain = gain > cost && copied <= COPIES_PER_GAIN * gain ? gain - cost : 0;
}

static void find_streams(StretchPlan *plan, Values accesses) {
    Arena *scratch = plan->function->scratch;
    Map leaders = {0};
    for (uint32_t index = 0; index < accesses.count; index++) {
        Value *access = accesses.items[index];
        MapValue *slot = map_at(scratch, &leaders, operand(access, 0)->id);
        slot->number = slot->number ? slot->number : index + 1;
        uint32_t leader = (uint32_t)slot->number - 1;
        PUSH(scratch, plan->steps, (Step){access, leader, access->immediate, .rises_to = index});
        plan->steps.items[leader].has_followers |= leader != index;
    }
}

static StretchPlan make_plan(Versioner *versioner, Values accesses, bool is_whole_loop,
                             bool batches, bool aligns) {
    const Pressure *pressure = &versioner->pressure;
    StretchPlan plan = {versioner->function, versioner->origins, &versioner->order,
                        .room = pressure->limit - pressure->by_block[LAST(accesses)->block->id],
                        .is_whole_loop = is_whole_loop};
    find_streams(&plan, accesses);
    if (batches)
        plan_batches(&plan);
    if (aligns)
        plan_alignment(&plan);
    weigh(&plan);
    return plan;
}

static void plan_stretch(Versioner *versioner, Values accesses, bool is_whole_loop) {
    SsaFunction *function = versioner->function;
    if (accesses.count < 3)
        return;
    if (!versioner->origins) {
        versioner->origins = find_origins(function);
        versioner->pressure = estimate_pressure(function);
    }
    StretchPlan best = make_plan(versioner, accesses, is_whole_loop, options.version_overlap,
                                 options.version_alignment);
    // Each part may do better without the other's tests.
    int parts = best.waits_saved && best.multiples.count ? 2 : 0;
    for (int part = 0; part < parts; part++) {
        StretchPlan plan = make_plan(versioner, accesses, is_whole_loop, part == 0, part == 1);
        best = plan.gain > best.gain ? plan : best;
    }
    if (best.gain)
        PUSH(function->scratch, versioner->plans, best);
}

// A generic access may reach the shared and local memory that is otherwise of no concern here.
static bool mixes_spaces(unsigned spaces) {
    return spaces & 1u << SPACE_GENERIC && spaces >> SPACE_GLOBAL > 1;
}

static void plan_block(Versioner *versioner, Block *block) {
    bool is_loop = block->loop && block->loop->blocks.count == 1, is_whole = is_loop;
    Values accesses = {0};
    unsigned spaces = 0, gap = 0;
    FOR_EACH_INSTRUCTION(value, block) {
        gap += value_cost(value);
        if (!value->effects)
            continue;
        bool is_step = is_testable_access(value);
        unsigned space = is_access(value) ? 1u << value->access.space : 0;
        bool ends = !is_plain_access(value) || mixes_spaces(spaces | space);
        if (is_step && accesses.count)
            ends |= accesses.count == STEP_LIMIT || (gap > GAP_LIMIT && !is_loop) ||
                    !can_be_before(&versioner->order, root_pointer(operand(value, 0)),
                                   accesses.items[0]);
        if (ends) {
            plan_stretch(versioner, accesses, false);
            is_whole &= !accesses.count;
            accesses.count = spaces = 0;
        }
        spaces |= space;
        gap = is_step ? 0 : gap;
        if (is_step)
            PUSH(versioner->function->scratch, accesses, value);
    }
    plan_stretch(versioner, accesses, is_whole);
}

static Value *build_low_bits(Versioner *versioner, Guard *guard, Term term) {
    for (unsigned index = 0; index < term.degree; index++)
        bring_before(&versioner->order, term.factors[index].value, guard->builder.before);
    return build_term(&guard->builder, INT32, term);
}

static void build_guard(Versioner *versioner, const StretchPlan *plan, Guard *guard) {
    Builder *builder = &guard->builder;
    Value *excess = constant(plan->function, INT32, 0);
    FOR_EACH(term, plan->multiples)
        excess = build_binary(builder, SSA_OR, excess, build_low_bits(versioner, guard, *term));
    require_number(guard, EQUAL, build_with_constant(builder, SSA_AND, excess, WIDEST_ACCESS - 1),
                   0);
    FOR_EACH(test, plan->distances) {
        Value *distance = constant(plan->function, INT32, 0);
        for (const Term *term = test->terms.terms; term < test->terms.terms + test->terms.count;
             term++)
            distance =
                build_binary(builder, SSA_ADD, distance, build_low_bits(versioner, guard, *term));
        require_number(guard, UNSIGNED | GREATER,
                       build_with_constant(builder, SSA_ADD, distance, sign_extend(-test->low, 32)),
                       test->high - test->low);
    }
}

// What later code uses and the guard can come after, such as an address, need not be copied.
static void share_results(Versioner *versioner, Value *first, const Value *last) {
    const Order *order = &versioner->order;
    for (Value *value = first->next, *next; value != last; value = next) {
        next = value->next;
        FOR_EACH_USE(use, value) {
            Value *user = use->user;
            if (!is_used_after(order, use, last))
                continue;
            if (user->opcode == SSA_RESULT) // An asm has no value of its own to join.
                bring_result_after(&versioner->order, user);
            else if (can_be_before(order, value, first))
                bring_before(&versioner->order, value, first);
        }
    }
}

static void speed_up(Versioner *versioner, const StretchPlan *plan) {
    FOR_EACH(step, plan->steps) {
        Value *access = step->access, *anchor = plan->steps.items[step->rises_to].access;
        if (anchor != access)
            bring_before(&versioner->order, access, anchor);
        if (step->alignment > access->access.alignment) {
            access->access.alignment = step->alignment;
            access->access.remainder = step->remainder;
            access->access.flags |= ACCESS_TESTED;
        }
    }
}

static void remark_on(const StretchPlan *plan, Place place) {
    if (plan->waits_saved)
        REMARK(REMARK_PASSED, place, "%s lets loads start before %u earlier store%s",
               plan->distances.count ? "a test for overlap" : "alias analysis", plan->waits_saved,
               plan->waits_saved > 1 ? "s" : "");
    if (plan->multiples.count)
        REMARK(REMARK_PASSED, place, "a test of alignment lets these accesses be merged");
}

static bool version(Versioner *versioner, const StretchPlan *plan) {
    SsaFunction *function = versioner->function;
    Value *first = first_taking_part(plan), *last = last_taking_part(plan);
    unsigned cost = plan->loop ? loop_cost(plan->loop) : stretch_cost(plan);
    const char *obstacle = guard_cost(plan) ? obstacle_to_copying(function, cost) : NULL;
    if (obstacle)
        REMARK(REMARK_MISSED, place_of(function, first), "code not versioned: %s", obstacle);
    if (obstacle || !transformation_allowed("versioning a stretch"))
        return false;
    Guard guard = guard_before(function, plan->loop ? plan->loop->preheader->last : first);
    guard.builder.position = first->position;
    build_guard(versioner, plan, &guard);
    if (!can_pass(&guard))
        return true;
    remark_on(plan, place_of(function, first));
    if (plan->loop) {
        // Odd row lengths are common, so the loop that they take stays as good as it was.
        Block *header = plan->loop->header, *fallback = version_loop(&guard, plan->loop);
        header->is_widened = plan->multiples.count;
        if (fallback && header->is_widened)
            fallback->unroll = header->unroll;
    } else {
        share_results(versioner, first, last);
        version_stretch(&guard, last);
    }
    speed_up(versioner, plan);
    return true;
}

bool version_stretches(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    need_loops(function);
    Versioner versioner = {function, .order = number_instructions(function)};
    FOR_EACH_BLOCK(block, function->blocks)
        if (!block->loop || !block->loop->header->is_seldom_run)
            plan_block(&versioner, block);
    bool changed = false;
    FOR_EACH_BACKWARD(plan, versioner.plans)
        changed |= version(&versioner, plan);
    resolve_variables(function);
    return changed;
}
