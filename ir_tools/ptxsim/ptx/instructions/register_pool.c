// setmaxnreg. A block's pool is what its warps were given at entry. A warp that wants more waits
// until others have given enough back, so budgets that do not add up are a deadlock, as on a GPU.

#include "ir_tools/ptxsim/ptx/warp/whole_warp.h"

enum { REGISTER_FILE = 65536, LEAST_REGISTERS = 24, MOST_REGISTERS = 256, REGISTER_STEP = 8 };

// What ptxas gives each thread of a kernel that has setmaxnreg. Zero if the directives do not say,
// in which case ptxas drops the instruction.
static uint32_t registers_at_entry(const Warp *warp) {
    const Symbol *function = warp->kernel->function;
    uint32_t stated = (uint32_t)align_up(function->max_registers, REGISTER_STEP);
    if (!function->min_blocks || !(function->max_threads.x || function->required_threads.x))
        return stated;
    uint64_t threads =
        align_up(warp->kernel->base.info.max_threads, SIM_WARP_SIZE) * function->min_blocks;
    uint32_t fitting = (uint32_t)(REGISTER_FILE / threads) / REGISTER_STEP * REGISTER_STEP;
    return MIN(fitting, stated ? stated : MOST_REGISTERS);
}

static uint32_t registers_of(const Warp *warp) {
    return warp->register_budget ? warp->register_budget : registers_at_entry(warp);
}

static uint32_t spare_registers(const Warp *warp) {
    const Block *block = warp->block;
    uint32_t spare = registers_at_entry(warp) * block->launch->warp_count;
    FOR_EACH_LANE(index, block->live_warps)
        spare -= registers_of(block->warps[index]);
    return spare;
}

static bool change_budget(Warp *warp) {
    uint32_t wanted = (uint32_t)*row(warp, warp->instruction, 0), owned = registers_of(warp);
    bool increases = warp->instruction->form->variants[0];
    unsigned lane = first_lane(warp->live);
    if (wanted < LEAST_REGISTERS || wanted > MOST_REGISTERS || wanted % REGISTER_STEP)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION,
              "a register count is a multiple of 8 from 24 to 256, not %u", wanted);
    if (!owned)
        return true;
    if (increases ? wanted < owned : wanted > owned)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the warp has %u registers, and cannot %s to %u",
              owned, increases ? "increase" : "decrease", wanted);
    if (wanted > owned + spare_registers(warp))
        return false;
    warp->register_budget = wanted;
    return true;
}

static void run_set_budget(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)instruction;
    await_condition(warp, lanes, change_budget);
}

const Syntax register_pool_syntax[] = {
    {"setmaxnreg =dec|inc sync aligned u32", "T", run_set_budget, FLOW_PAUSES},
    {0},
};
