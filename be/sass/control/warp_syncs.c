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

// By the name of an exchange: the one block where lanes may come to it apart, or else SEVERAL.
static const char SEVERAL;

static Map find_sites(Compilation *compilation, const bool *is_together) {
    Map sites = {0};
    FOR_EACH_BLOCK(block, compilation->machine)
        FOR_EACH_INSTRUCTION(sync, block) {
            const Instruction *exchange = is_together[block->id] ? NULL : exchange_after(sync);
            if (!exchange)
                continue;
            MapValue *site =
                map_at(&compilation->scratch, &sites, name_id(exchange->operation->name));
            site->pointer =
                !site->pointer || site->pointer == block ? (void *)block : (void *)&SEVERAL;
        }
    return sites;
}

static void arrange_meetings(Compilation *compilation, const bool *is_together) {
    MachineFunction *function = compilation->machine;
    Map sites = find_sites(compilation, is_together);
    bool has_other_sites = !function->is_kernel || calls_users(function);
    uint32_t count = function->blocks.count;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(sync, block) {
            const Instruction *exchange =
                block->id < count && is_together[block->id] ? NULL : exchange_after(sync);
            if (exchange &&
                (has_other_sites ||
                 map_get(&sites, name_id(exchange->operation->name)).pointer == &SEVERAL)) {
                let_lanes_meet(compilation, sync);
                break;
            }
        }
}

void finish_warp_syncs(Compilation *compilation, const bool *is_together) {
    MachineFunction *function = compilation->machine;
    uint32_t count = function->blocks.count;
    arrange_meetings(compilation, is_together);
    index_values(function);
    FOR_EACH_BLOCK(block, function) {
        bool has_all = block->id < count && is_together[block->id];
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
