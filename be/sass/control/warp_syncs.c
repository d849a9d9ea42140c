// Selection puts a WARPSYNC before each operation of a whole warp. It is dropped where its lanes
// are known to be together already.
#include "be/sass/control/regions.h"
#include "be/sass/optimize/lookups.h"
#include "common/support/options.h"

static bool is_of_whole_warp(const MachineFunction *function, const Instruction *sync) {
    return opcode_of(sync) == PSEUDO_GATHER || is_known_as(function, sync->sources, UINT32_MAX);
}

// A load that only the WARPSYNC read goes with it.
static void drop_mask(MachineFunction *function, Instruction *sync) {
    Instruction *load = producer_of(function, sync->sources);
    if (load && !--info_of(function, sync->sources[0].values[0])->use_count &&
        is_constant_load(load))
        remove_instruction(load);
    sync->sources[0] = ABSENT;
}

static void choose_form(MachineFunction *function, Instruction *sync) {
    uint64_t bits = UINT32_MAX;
    bool is_constant = opcode_of(sync) == PSEUDO_GATHER || is_known(function, sync->sources, &bits);
    if (!is_constant || (options.architecture >= 90 && bits != UINT32_MAX))
        return;
    drop_mask(function, sync);
    sync->operation =
        options.architecture >= 90 ? OPERATION("WARPSYNC.ALL") : OPERATION("WARPSYNC");
    sync->sources[0] = options.architecture >= 90 ? ABSENT : immediate((uint32_t)bits);
}

void finish_warp_syncs(MachineFunction *function, const bool *is_together) {
    index_values(function);
    FOR_EACH_BLOCK(block, function) {
        bool has_all = is_together[block->id];
        Operand gathered = ABSENT; // The mask of the last WARPSYNC.
        FOR_EACH_INSTRUCTION(sync, block) {
            if (opcode_of(sync) == SASS_CALL) {
                has_all = false;
                gathered = ABSENT;
            }
            if (opcode_of(sync) != SASS_WARPSYNC && opcode_of(sync) != PSEUDO_GATHER)
                continue;
            bool is_needed = !has_all && !(gathered.kind && same_operand(&gathered, sync->sources));
            gathered = sync->sources[0];
            has_all |= is_of_whole_warp(function, sync);
            // One that the program asked for also keeps accesses in their order.
            if (is_needed || sync->flags & IS_VOLATILE) {
                choose_form(function, sync);
            } else {
                drop_mask(function, sync);
                remove_instruction(sync);
            }
        }
    }
}
