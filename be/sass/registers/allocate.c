// Register allocation: predicates first, since they spill to general registers, and then those.
// Each round finds the live ranges, coalesces them into groups, and gives the groups registers.
// What gets none is spilled, and the next round starts afresh. It takes as few registers as it can,
// since they set how many warps an SM holds. How many values are live at once is the scheduler's
// choice.
#include "be/sass/passes.h"
#include "be/sass/registers/allocator.h"
#include "common/support/options.h"
#include "common/support/trace.h"

static void allocate_kind(MachineFunction *function, SassOperandKind kind) {
    Flags is_temporary = {0};
    for (bool is_done = false; !is_done;) {
        while (is_temporary.count < function->values.count)
            PUSH(function->arena, is_temporary, false);
        Round round = {function, kind, .is_temporary = &is_temporary};
        find_ranges(&round);
        form_groups(&round);
        Groups left_over = assign_registers(&round);
        is_done = !left_over.count;
        TRACE("%u of %u groups of %s are spilled", left_over.count, round.groups.count,
              kind == SASS_REGISTER ? "registers" : "predicates");
        if (!is_done)
            spill_groups(&round, left_over);
        else if (kind == SASS_REGISTER && options.optimization_level > 0)
            avoid_bank_conflicts(&round);
        for (ValueId value = 1; is_done && value < round.by_value.count; value++) {
            unsigned slot;
            if (round.by_value.items[value]) {
                const Group *group = group_of(&round, value, &slot);
                info_of(function, value)->number = (uint8_t)(group->number + (int32_t)slot);
            }
        }
        arena_release(&round.arena);
    }
}

static unsigned number_of(const MachineFunction *function, const Operand *operand) {
    return operand->count ? info_of(function, operand->values[0])->number : operand->number;
}

static void finish_copy(const MachineFunction *function, Instruction *copy) {
    Operand *to = copy->results, *from = copy->sources;
    bool is_idle = from->kind == to->kind && number_of(function, from) == number_of(function, to);
    if (!from->kind || (is_idle && !(copy->flags & IS_VOLATILE))) {
        remove_instruction(copy);
    } else if (to->kind == SASS_PREDICATE) {
        copy->operation = OPERATION("PLOP3.LUT");
        from[1] = from[2] = ALWAYS;
        from[TABLE_SOURCE] = immediate(TABLE_A);
    } else {
        copy->operation = OPERATION("MOV");
    }
}

bool allocate_registers(Compilation *compilation) {
    MachineFunction *function = compilation->machine;
    order_blocks(function, &compilation->scratch);
    allocate_kind(function, SASS_PREDICATE);
    allocate_kind(function, SASS_REGISTER);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (opcode_of(instruction) == PSEUDO_COPY || opcode_of(instruction) == SASS_MOV)
                finish_copy(function, instruction);
    function->stage = ALLOCATED;
    return true;
}
