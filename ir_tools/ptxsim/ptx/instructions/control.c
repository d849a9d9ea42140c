// Branches, traps and the stack. Calls and returns are the machine's.

#include "ir_tools/ptxsim/ptx/warp/warp.h"

static void run_indexed_branch(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const uint64_t *indexes = row(warp, instruction, 0);
    while (lanes) {
        uint32_t index = (uint32_t)indexes[first_lane(lanes)];
        for (uint32_t count = 0; count <= index; count++)
            if (!instruction->targets[count])
                fault(warp, first_lane(lanes), SIM_INVALID_PC, "index %u is past the %u targets",
                      index, count);
        Lanes takers = 0;
        FOR_EACH_LANE(lane, lanes)
            takers |= (Lanes)((uint32_t)indexes[lane] == index) << lane;
        check_split_by_target(warp, lanes, takers);
        lanes &= ~takers;
        move_path(warp, split_path(warp, warp->path, takers), instruction->targets[index]);
    }
}

static void run_trap(Warp *warp, const Instruction *instruction, Lanes lanes) {
    fault(warp, first_lane(lanes), SIM_TRAP, "the thread reached '%s'", instruction->mnemonic);
}

static void run_sleep(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)instruction, (void)lanes;
    note_poll(warp, true);
}

static void run_allocate(Warp *warp, const Instruction *instruction, Lanes lanes) {
    enum { LEAST_ALIGNMENT = 8, MOST_ALIGNMENT = 1 << 23 };
    FOR_EACH_LANE(lane, lanes) {
        uint64_t size = row(warp, instruction, 1)[lane] & instruction->form->types->mask;
        uint32_t alignment = MAX((uint32_t)row(warp, instruction, 2)[lane], LEAST_ALIGNMENT);
        if (!is_power_of_two(alignment) || alignment > MOST_ALIGNMENT)
            refuse_instruction(warp, "%u is not an alignment that alloca takes", alignment);
        row(warp, instruction, 0)[lane] = allocate_on_stack(warp, lane, size, alignment);
    }
}

static void run_save_stack(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        row(warp, instruction, 0)[lane] = LOCAL_START + warp->stacks[lane].top;
}

static void run_restore_stack(Warp *warp, const Instruction *instruction, Lanes lanes) {
    CallFrame *frame = warp->path->frame;
    FOR_EACH_LANE(lane, lanes) {
        uint32_t top = (uint32_t)row(warp, instruction, 0)[lane] - LOCAL_START;
        uint64_t floor = fixed_row(warp, frame, ROW_OLD_STACK_TOP)[lane];
        if (frame->code->frame_size)
            floor = fixed_row(warp, frame, ROW_FRAME_ADDRESS)[lane] - LOCAL_START +
                    frame->code->frame_size;
        if (top < floor || top > warp->stacks[lane].top)
            fault(warp, lane, SIM_ILLEGAL_ADDRESS,
                  "the value is not from a stacksave still in force");
        warp->stacks[lane].top = top;
    }
}

const Syntax control_syntax[] = {
    {"bra uni?", "label", run_jump, FLOW_BRANCHES},
    {"brx idx uni?", "u32 labels", run_indexed_branch, FLOW_BRANCHES},
    {"call uni?", "call", run_call, FLOW_PAUSES},
    {"ret uni?", "", run_return, FLOW_BRANCHES},
    {"exit", "", run_exit, FLOW_BRANCHES},
    {"trap|brkpt", "", run_trap, FLOW_BRANCHES},
    {"nanosleep u32", "T", run_sleep},
    {"alloca u32|u64", "=T T u32?", run_allocate},
    {"stacksave u32|u64", "=T", run_save_stack},
    {"stackrestore u32|u64", "T", run_restore_stack},
    {0},
};
