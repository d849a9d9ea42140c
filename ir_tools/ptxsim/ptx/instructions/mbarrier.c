// The mbarrier instructions. The state that an arrival returns is a copy of the object.

#include "ir_tools/ptxsim/ptx/instructions/mbarrier.h"

#include "ir_tools/ptxsim/device/distributed.h"
#include "ir_tools/ptxsim/device/transfers.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

static uint8_t *locate_in_cluster(Warp *warp, const Address *address, unsigned lane) {
    AccessRequest request = {sizeof(Mbarrier), sizeof(Mbarrier), ACCESS_ATOMIC};
    uint8_t *bytes =
        locate(warp, lane, address->space, address_in_lane(warp, address, lane), request);
    if (!owner_of(warp->block, bytes))
        fault(warp, lane, SIM_WRONG_SPACE, "an mbarrier must be in shared memory");
    return bytes;
}

static uint8_t *locate_in_block(Warp *warp, const Address *address, unsigned lane) {
    uint8_t *bytes = locate_in_cluster(warp, address, lane);
    if (!is_shared(warp->block, bytes))
        fault(warp, lane, SIM_WRONG_SPACE,
              "another block's mbarrier takes only arrivals and transaction counts");
    return bytes;
}

Mbarrier *own_mbarrier(Warp *warp, const Address *address, unsigned lane) {
    return valid_mbarrier(thread_of(warp, lane), locate_in_block(warp, address, lane));
}

static Mbarrier *any_mbarrier(Warp *warp, const Address *address, unsigned lane) {
    return valid_mbarrier(thread_of(warp, lane), locate_in_cluster(warp, address, lane));
}

static void run_initialize(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        uint32_t count = (uint32_t)row(warp, instruction, 0)[lane];
        if (!count || count > MBARRIER_MAX_COUNT)
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "an mbarrier cannot count to %u", count);
        Mbarrier object = {0};
        object.is_valid = true;
        object.expected = object.pending = count;
        write_bytes(warp, lane, locate_in_block(warp, instruction->addresses, lane), &object,
                    sizeof object);
    }
    warp->block->launch->has_stored = true;
}

static void run_invalidate(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        ((Mbarrier *)locate_in_block(warp, instruction->addresses, lane))->bits = 0;
}

static void run_transactions(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        int32_t count = (int32_t)(row(warp, instruction, 0)[lane] & MBARRIER_MAX_COUNT);
        advance_mbarrier(thread_of(warp, lane), any_mbarrier(warp, instruction->addresses, lane), 0,
                         instruction->form->variants[0] ? -count : count);
    }
}

static void run_arrive(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    bool drops = form->variants[0], expects = form->variants[1] == 0;
    FOR_EACH_LANE(lane, lanes) {
        Mbarrier *object = any_mbarrier(warp, instruction->addresses, lane), before = *object;
        int32_t operand = (int32_t)(row(warp, instruction, 1)[lane] & MBARRIER_MAX_COUNT);
        int32_t count = expects || instruction->operand_count == 2 ? 1 : operand;
        if (drops)
            object->expected -= (uint64_t)count;
        advance_mbarrier(thread_of(warp, lane), object, -count, expects ? operand : 0);
        if (form->variants[1] == 1 && object->phase != before.phase)
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "a .noComplete arrival ended the phase");
        row(warp, instruction, 0)[lane] = before.bits;
    }
}

// A state's lowest bit is its phase's parity, so one test serves both forms.
static void run_wait(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        Mbarrier awaited = {row(warp, instruction, 1)[lane]};
        Mbarrier *object = own_mbarrier(warp, instruction->addresses, lane);
        if (object->phase == awaited.phase)
            await_transfers(thread_of(warp, lane), object);
        bool is_over = object->phase != awaited.phase;
        row(warp, instruction, 0)[lane] = is_over;
        if (is_over)
            record_wait(warp->block, warp->index, object);
        else
            note_poll(warp, true);
    }
}

static void run_pending_count(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        row(warp, instruction, 0)[lane] = (Mbarrier){row(warp, instruction, 1)[lane]}.pending;
}

#define OBJECT " relaxed|acquire|release? cta|cluster? " SHARED_SPACES "? b64"

const Syntax mbarrier_syntax[] = {
    {"mbarrier init" OBJECT, "@ u32", run_initialize},
    {"mbarrier inval" OBJECT, "@", run_invalidate},
    {"mbarrier =expect_tx|complete_tx" OBJECT, "@ u32", run_transactions},
    {"mbarrier =arrive|arrive_drop =expect_tx|noComplete?" OBJECT, "=T @ u32?", run_arrive},
    {"mbarrier test_wait|try_wait" OBJECT, "=pred @ T u32?", run_wait},
    {"mbarrier test_wait|try_wait parity" OBJECT, "=pred @ u32 u32?", run_wait},
    {"mbarrier pending_count b64", "=u32 T", run_pending_count},
    {0},
};
