// Strength reduction of the addresses in a loop, and replacement of its test.
//
// An address is seen as a linear form over what is invariant and what is not. If all that varies
// are induction variables that cannot wrap, it becomes a pointer of its own that each trip steps.
// If one other term varies, the invariant terms are still summed before the loop. Both need
// registers for the whole loop, so both heed the pressure. A counter that is then only tested gives
// way to a pointer of its width.

#include "be/wopt/addresses/linear.h"
#include "be/wopt/loops/trips.h"
#include "be/wopt/passes.h"
#include "be/wopt/scalar/pressure.h"
#include "be/wopt/ssa/conditions.h"

typedef struct {
    Builder outside, inside;
    const Loop *loop;
    int room;
    Map tried;              // Addresses, by id.
    Induction sure_pointer; // One that every trip follows, with a constant step.
} Reducer;

// An address is `base + fixed + moving + constant`.
typedef struct {
    Value *base;
    Linear fixed, moving;
    int64_t constant;
} Parts;

static bool take_apart(const Loop *loop, Value *address, Parts *parts) {
    Value *base = address;
    while (base->opcode == SSA_STEP && !is_invariant(loop, base) &&
           (base == address || has_one_use(base)))
        base = operand(base, 0);
    Linear form = linear_form(address, loop);
    add_term(&form, (Term){.value = base, .coefficient = -1});
    *parts = (Parts){base,
                     {.type = form.type},
                     {.type = form.type},
                     sign_extend(form.constant, type_bits(form.type))};
    for (Term *term = form.terms; term < form.terms + form.count; term++) {
        bool is_fixed =
            is_invariant(loop, term->value) && (!term->factor || is_invariant(loop, term->factor));
        add_term(is_fixed ? &parts->fixed : &parts->moving, *term);
    }
    return is_invariant(loop, base) && !is_constant(base) && !form.is_too_long &&
           parts->moving.count;
}

// Splits a moving term into its value on the first trip and what each trip adds.
static bool is_inductive(const Loop *loop, Term term, Term *first, Term *stride) {
    if (term.factor && !is_invariant(loop, term.factor))
        SWAP(term.value, term.factor);
    Induction induction;
    if ((term.factor && !is_invariant(loop, term.factor)) ||
        !find_induction(loop, term.value, &induction) ||
        !widening_distributes(induction.next, term.widening))
        return false;
    *first = *stride = term;
    first->value = induction.start;
    stride->value = induction.step;
    return true;
}

static Value *add_terms(Builder *builder, SsaOpcode opcode, Value *sum, const Linear *terms) {
    for (unsigned index = 0; index < terms->count; index++)
        sum = build_binary(builder, opcode, sum,
                           build_term(builder, terms->type, terms->terms[index]));
    return sum;
}

static Value *step_pointer(Reducer *reducer, const Parts *parts, const Linear *first,
                           const Linear *stride, const Block *user) {
    SsaFunction *function = reducer->outside.function;
    const Loop *loop = reducer->loop;
    Induction pointer = {.phi = new_phi(function, loop->header, first->type)};
    pointer.start =
        add_terms(&reducer->outside, SSA_STEP,
                  add_terms(&reducer->outside, SSA_STEP, parts->base, &parts->fixed), first);
    pointer.step =
        add_terms(&reducer->outside, SSA_ADD, constant(function, first->type, 0), stride);
    build_before(&reducer->inside, loop->latch->last);
    pointer.next = build_binary(&reducer->inside, SSA_STEP, pointer.phi, pointer.step);
    FOR_EACH_BLOCK(predecessor, loop->header->predecessors)
        add_operand(function, pointer.phi,
                    predecessor == loop->latch ? pointer.next : pointer.start);
    if (is_constant(pointer.step) && dominates(user, loop->latch))
        reducer->sure_pointer = pointer;
    return pointer.phi;
}

static Value *new_base(Reducer *reducer, Value *access, const Parts *parts) {
    Value *address = operand(access, 0);
    Linear first = parts->moving, stride = parts->moving;
    bool can_step = dominates(access->block, reducer->loop->latch);
    for (unsigned index = 0; index < first.count; index++)
        can_step &= is_inductive(reducer->loop, parts->moving.terms[index], &first.terms[index],
                                 &stride.terms[index]);
    bool can_sum = parts->fixed.count && first.count == 1 && !parts->moving.terms[0].factor;
    bool is_dear = own_cost(address, reducer->loop) > 1;
    bool is_unrolled_later = !reducer->loop->header->unroll && reducer->loop->blocks.count == 1;
    can_step &= is_dear || is_unrolled_later;
    if (!(can_step || (can_sum && is_dear)) || reducer->room < registers_of(address) ||
        !transformation_allowed("reducing an address in a loop"))
        return NULL;
    TRACE("address v%u %s", address->id,
          can_step ? "becomes a stepped pointer" : "has its invariant terms summed");
    reducer->room -= registers_of(address);
    if (can_step)
        return step_pointer(reducer, parts, &first, &stride, access->block);
    build_before(&reducer->inside, address);
    return add_terms(&reducer->inside, SSA_STEP,
                     add_terms(&reducer->outside, SSA_STEP, parts->base, &parts->fixed),
                     &parts->moving);
}

static bool reduce_address(Reducer *reducer, Value *access) {
    Value *address = operand(access, 0);
    Parts parts;
    MapValue *is_tried = map_at(reducer->outside.function->scratch, &reducer->tried, address->id);
    if (is_tried->number++ || address->opcode != SSA_STEP ||
        address->block->loop != reducer->loop || !take_apart(reducer->loop, address, &parts))
        return false;
    Value *base = new_base(reducer, access, &parts);
    if (!base)
        return false;
    build_before(&reducer->inside, address);
    replace_value(address, build_with_constant(&reducer->inside, SSA_STEP, base, parts.constant));
    return true;
}

static bool is_only_tested(const Counter *counter, const Value *test) {
    const Induction *induction = &counter->induction;
    FOR_EACH_USE(use, induction->next)
        if (use->user != induction->phi && use->user != test)
            return false;
    return has_one_use(induction->phi) && has_one_use(test);
}

// Every trip up to the bound uses the pointer, so the pointer that matches the bound is in range.
static void replace_test(Reducer *reducer) {
    const Loop *loop = reducer->loop;
    const Induction *pointer = &reducer->sure_pointer;
    Counter counter;
    if (!pointer->phi || only_exiting_block(loop) != loop->latch || !find_counter(loop, &counter) ||
        counter.bound->type != pointer->phi->type ||
        !is_only_tested(&counter, operand(loop->latch->last, 0)) ||
        pointer->step->immediate % counter.induction.step->immediate ||
        pointer->step->immediate / counter.induction.step->immediate <= 0)
        return;
    Builder *outside = &reducer->outside;
    const Value *enters =
        build_compare(outside, counter.relation, counter.induction.start, counter.bound);
    if (!(is_number(enters, -1) || (enters->block && truth_in(loop->preheader, enters) == HOLDS)) ||
        !transformation_allowed("replacing a loop's test"))
        return;
    TRACE("the loop at b%u now tests pointer v%u", loop->header->id, pointer->phi->id);
    Value *distance = build_binary(outside, SSA_SUBTRACT, counter.bound, counter.induction.start);
    distance = build_with_constant(outside, SSA_MULTIPLY, distance,
                                   pointer->step->immediate / counter.induction.step->immediate);
    Relation relation = counter.relation & ~UNSIGNED;
    build_before(&reducer->inside, loop->latch->last);
    change_operand(
        loop->latch->last, 0,
        build_compare(&reducer->inside,
                      loop->latch->successors[0] == loop->header ? relation
                                                                 : negated(relation, INT32),
                      pointer->next, build_binary(outside, SSA_STEP, pointer->start, distance)));
}

static bool reduce_loop(SsaFunction *function, Pressure *pressure, const Loop *loop) {
    Reducer reducer = {builder_before(function, loop->preheader->last),
                       {.function = function},
                       loop,
                       .room = room_in_loop(pressure, loop)};
    reducer.outside.position = loop->header->last->position;
    bool changed = false;
    FOR_EACH_BLOCK(block, loop->blocks)
        FOR_EACH_INSTRUCTION(value, block)
            changed |= block->loop == loop && has_address(value) && reduce_address(&reducer, value);
    replace_test(&reducer);
    leave_room_in_loop(pressure, loop, reducer.room);
    return changed;
}

bool reduce_inductions(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    need_loops(function);
    Pressure pressure = function->loops.count ? estimate_pressure(function) : (Pressure){0};
    bool changed = false;
    FOR_EACH(loop, function->loops)
        changed |= reduce_loop(function, &pressure, *loop);
    return changed;
}
