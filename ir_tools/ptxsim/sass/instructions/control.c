// Branches, calls and exits. The hardware has no stack of calls: the caller puts the return address
// in registers, and the callee jumps to it.

#include "ir_tools/ptxsim/device/barriers.h"
#include "ir_tools/ptxsim/device/system_calls.h"
#include "ir_tools/ptxsim/sass/instructions/values.h"
#include "ir_tools/ptxsim/sass/load/decode.h"

enum { FIRST_ARGUMENT = 4 }; // A function's result goes there too.

// A first operand, if it is there, is a second guard.
static Lanes takers_of(const SassWarp *warp, Lanes lanes) {
    return operand_at(warp, 0)->kind == SASS_ABSENT ? lanes : lanes & read_predicate(warp, 0);
}

SASS_HANDLER(run_branch) {
    Lanes takers = takers_of(warp, lanes);
    if (takers)
        jump_to(warp, takers, operand_at(warp, 1)->value);
}

// A path is converged if it has all the live lanes of the mask, and the guards hold in all of them.
// The whole path takes BRA.CONV if so, and BRA.DIV if not.
SASS_HANDLER(run_branch_on_divergence) {
    const uint32_t *masks = read_integers(warp, 1);
    bool has_mask = operand_at(warp, 1)->kind != SASS_ABSENT;
    bool is_diverged = takers_of(warp, lanes) != warp->path->lanes;
    FOR_EACH_LANE(lane, lanes)
        is_diverged |= ((has_mask ? masks[lane] : ALL_LANES) & warp->live) != lanes;
    if (is_diverged != instruction->form->variants[0])
        jump_to(warp, warp->path->lanes, operand_at(warp, 2)->value);
}

static uint64_t argument_pair(const SassWarp *warp, unsigned index, unsigned lane) {
    return pair_key(warp->rows[FIRST_ARGUMENT + index + 1][lane],
                    warp->rows[FIRST_ARGUMENT + index][lane]);
}

// Every argument of these functions has a pair of registers, even the line of an assertion.
static void call_driver(SassWarp *warp, Lanes lanes, Name name) {
    const DriverCall *callee = find_driver_call(name);
    if (!callee)
        refuse_thread(sass_thread(warp, first_lane(lanes)), "cannot call '%s' from machine code",
                      name);
    require_order();
    warp->block->launch->has_stored = true;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t arguments[MAX_DRIVER_ARGUMENTS] = {0};
        for (unsigned index = 0; index < callee->argument_count; index++)
            arguments[index] = argument_pair(warp, 2 * index, lane);
        uint64_t result = callee->run(sass_thread(warp, lane), arguments);
        warp->rows[FIRST_ARGUMENT][lane] = (uint32_t)result;
        warp->rows[FIRST_ARGUMENT + 1][lane] = (uint32_t)(result >> 32);
    }
    // The callee would have waited for all that was pending.
    forget_hazards(&warp->hazards);
}

static void jump_or_call(SassWarp *warp, Lanes lanes, uint64_t address) {
    const SassProgram *program = warp->kernel->program;
    uint64_t import = (address - SASS_IMPORT_START) / SASS_INSTRUCTION_BYTES;
    if (import < program->imports.count)
        call_driver(warp, lanes, program->imports.items[import]);
    else
        jump_to(warp, lanes, address);
}

// Each lane goes to the sum of its register and the base.
static void jump_by_lane(SassWarp *warp, Lanes lanes, uint64_t base) {
    uint64_t targets[SIM_WARP_SIZE];
    read_pairs(warp, 1, targets);
    for (Lanes rest = takers_of(warp, lanes), takers; rest; rest &= ~takers) {
        uint64_t target = targets[first_lane(rest)];
        takers = 0;
        FOR_EACH_LANE(lane, rest)
            takers |= (Lanes)(targets[lane] == target) << lane;
        jump_or_call(warp, takers, base + target);
    }
}

SASS_HANDLER(run_call) {
    Lanes takers = takers_of(warp, lanes);
    if (takers)
        jump_or_call(warp, takers, operand_at(warp, 1)->value);
}

SASS_HANDLER(run_jump_from_label) {
    jump_by_lane(warp, lanes, operand_at(warp, 2)->value);
}

SASS_HANDLER(run_jump_from_next) {
    uint32_t next = address_of_instruction(warp->kernel, instruction) + SASS_INSTRUCTION_BYTES;
    jump_by_lane(warp, lanes, next + operand_at(warp, 2)->value);
}

SASS_HANDLER(run_exit) {
    Lanes leavers = takers_of(warp, lanes);
    warp->live &= ~leavers;
    warp->path->lanes &= ~leavers;
    warp->paths_changed |= !warp->path->lanes;
    if (!warp->live)
        retire_warp(warp->block, warp->index);
}

SASS_HANDLER(run_trap) {
    report_fault(sass_thread(warp, first_lane(lanes)), SIM_TRAP, "the kernel ran a trap");
}

SASS_HANDLER(run_nothing) {
}

const SassSyntax sass_control_syntax[] = {
    {"BRA U?", "P? L", run_branch, SASS_UNIT_CONTROL},
    {"BRA =DIV|CONV", "P? N L", run_branch_on_divergence, SASS_UNIT_CONTROL},
    {"BRA =DIV|CONV", "P? P? L", run_branch_on_divergence, SASS_UNIT_CONTROL},
    {"BRX|BRXU", "P? R2 L?", run_jump_from_next, SASS_UNIT_CONTROL},
    {"CALL REL|ABS NOINC", "P? L", run_call, SASS_UNIT_CONTROL},
    {"CALL REL|ABS NOINC", "P? R2 L?", run_jump_from_label, SASS_UNIT_CONTROL},
    {"RET REL|ABS NODEC", "P? R2 L?", run_jump_from_label, SASS_UNIT_CONTROL},
    {"EXIT", "P?", run_exit, SASS_UNIT_CONTROL},
    {"BPT TRAP", "L", run_trap, SASS_UNIT_CONTROL},
    {"NOP|ENDCOLLECTIVE|ACQBULK|PREEXIT", "", run_nothing, SASS_UNIT_CONTROL},
    {0},
};
