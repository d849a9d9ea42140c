// Moves a pure instruction down into the arm of a branch that holds all its uses, so that the other
// arm neither computes it nor keeps it. Nothing moves into a loop, and loads stay where they are,
// since the sooner they start the better. An address that was taken early, as a reference argument
// is, moves down to its access. Nothing passes a reading of the clock.

#include "be/wopt/analysis/clock_windows.h"
#include "be/wopt/analysis/loops.h"
#include "be/wopt/analysis/pressure.h"
#include "be/wopt/passes.h"

enum { CLIMB_LIMIT = 64 };

static Block *dominator_of_uses(const Value *value) {
    Block *common = NULL;
    FOR_EACH_USE(use, value) {
        common = common ? common_dominator(common, use_block(use)) : use_block(use);
        if (common == value->block)
            break;
    }
    return common;
}

static Block *arm_for(const Value *value) {
    Block *block = dominator_of_uses(value);
    for (unsigned step = 0; block && block != value->block && step < CLIMB_LIMIT; step++) {
        const Block *from = only_predecessor(block);
        if (from && from->successor_count == 2 &&
            (!block->loop || loop_contains(block->loop, value->block)))
            return block;
        block = block->dominator;
    }
    return NULL;
}

// Whether its operands, which must now live as far as it did, take more registers than it.
static bool raises_pressure(const Value *value, const Block *arm) {
    int lengthened = 0;
    for (uint32_t index = 0; index < value->operand_count; index++) {
        const Value *input = operand(value, index);
        bool lives_on = has_one_use(input) && can_speculate(input) && input->operand_count <= 1;
        unsigned seen = 0;
        for (const Use *use = input->uses; use && !lives_on && seen++ < CLIMB_LIMIT;
             use = use->next)
            lives_on = use->user != value && use_block(use)->index >= arm->index;
        lengthened += lives_on ? 0 : registers_of(input);
    }
    return lengthened > registers_of(value);
}

static bool is_part_of_address(const Value *value) {
    if (value->opcode == SSA_STEP)
        return !registers_of(operand(value, 0)) || !has_one_use(operand(value, 0));
    return (is_extension(value) || has_constant(value, SSA_SHIFT_LEFT) ||
            has_constant(value, SSA_MULTIPLY)) &&
           value->type == INT64;
}

static bool sink_to_user(ClockWindows windows, Value *value) {
    Value *user = has_one_use(value) ? value->uses->user : NULL;
    if (!user || user == value->next || user->block != value->block || user->opcode == SSA_PHI ||
        !is_part_of_address(value) || !in_same_window(windows, value, user))
        return false;
    move_value(value, user->block, user);
    return true;
}

bool sink_instructions(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    need_loops(function);
    ClockWindows windows = find_clock_windows(function);
    bool changed = false;
    FOR_EACH_BACKWARD(block, function->blocks)
        FOR_EACH_INSTRUCTION_BACKWARD(value, *block) {
            changed |= sink_to_user(windows, value);
            Block *arm =
                can_speculate(value) && (value->opcode != SSA_RESULT || is_pure(operand(value, 0)))
                    ? arm_for(value)
                    : NULL;
            if (!arm || !in_same_window(windows, value, arm->first) ||
                (arm->dominator != *block && raises_pressure(value, arm)) ||
                !transformation_allowed("sinking an instruction"))
                continue;
            TRACE("v%u sinks to b%u", value->id, arm->id);
            move_value(value, arm, first_non_phi(arm));
            changed = true;
        }
    return changed;
}
