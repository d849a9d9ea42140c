// mbarrier objects: barriers that live in eight bytes of shared memory.

#include "ir_tools/ptxsim/ptx/instructions/mbarrier.h"

#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

enum { MAX_COUNT = (1 << 20) - 1 };

// The state that an arrival returns is a copy of the object.
typedef union {
    uint64_t bits;
    struct {
        uint64_t phase : 1, is_valid : 1, expected : 20, pending : 20;
        int64_t transactions : 22;
    };
} Object;

static Object *locate_object(Warp *warp, const Address *address, unsigned lane) {
    Request request = {sizeof(Object), sizeof(Object), ACCESS_ATOMIC};
    uint8_t *bytes =
        locate(warp, lane, address->space, address_in_lane(warp, address, lane), request);
    if (!is_shared(warp->block, bytes))
        fault(warp, lane, SIM_WRONG_SPACE, "an mbarrier must be in shared memory");
    return (Object *)bytes;
}

static Object *valid_object(Warp *warp, const Address *address, unsigned lane) {
    Object *object = locate_object(warp, address, lane);
    if (!object->is_valid)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the mbarrier is not initialized");
    return object;
}

void advance_mbarrier(Warp *warp, const Address *address, unsigned lane, int32_t pending,
                      int32_t transactions) {
    Object *object = valid_object(warp, address, lane);
    int64_t remaining = (int64_t)object->pending + pending;
    if (remaining < 0 || remaining > MAX_COUNT)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the mbarrier awaits only %u more arrivals",
              (unsigned)object->pending);
    object->pending = (uint64_t)remaining;
    object->transactions += transactions;
    if (!object->pending && !object->transactions) {
        object->phase ^= 1;
        object->pending = object->expected;
    }
    warp->block->launch->has_stored = true;
    note_release(warp);
}

static void run_initialize(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        uint32_t count = (uint32_t)row(warp, instruction, 0)[lane];
        if (!count || count > MAX_COUNT)
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "an mbarrier cannot count to %u", count);
        *locate_object(warp, instruction->addresses, lane) =
            (Object){.is_valid = true, .expected = count, .pending = count};
    }
    warp->block->launch->has_stored = true;
}

static void run_invalidate(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        locate_object(warp, instruction->addresses, lane)->bits = 0;
}

static void run_transactions(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        int32_t count = (int32_t)(row(warp, instruction, 0)[lane] & MAX_COUNT);
        advance_mbarrier(warp, instruction->addresses, lane, 0,
                         instruction->form->variants[0] ? -count : count);
    }
}

static void run_arrive(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    bool drops = form->variants[0], expects = form->variants[1] == 0;
    FOR_EACH_LANE(lane, lanes) {
        Object *object = valid_object(warp, instruction->addresses, lane), before = *object;
        int32_t operand = (int32_t)(row(warp, instruction, 1)[lane] & MAX_COUNT);
        int32_t count = expects || instruction->operand_count == 2 ? 1 : operand;
        if (drops)
            object->expected -= (uint64_t)count;
        advance_mbarrier(warp, instruction->addresses, lane, -count, expects ? operand : 0);
        if (form->variants[1] == 1 && object->phase != before.phase)
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "a .noComplete arrival ended the phase");
        row(warp, instruction, 0)[lane] = before.bits;
    }
}

// A state's lowest bit is its phase's parity, so one test serves both forms.
static void run_wait(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        Object awaited = {row(warp, instruction, 1)[lane]};
        bool is_over = valid_object(warp, instruction->addresses, lane)->phase != awaited.phase;
        row(warp, instruction, 0)[lane] = is_over;
        if (is_over)
            note_acquire(warp);
        else
            note_poll(warp, true);
    }
}

static void run_pending_count(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        row(warp, instruction, 0)[lane] = (Object){row(warp, instruction, 1)[lane]}.pending;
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
