// PTX's mbarriers: barriers in shared memory, which can await asynchronous copies too. Each
// architecture has its own layout, which the code that makes one shows. Their counts go up to zero.

#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/sass/instructions/values.h"

typedef struct {
    uint64_t expected : 30, unused : 2, pending : 31, phase : 1;
} AmpereBarrier;

typedef struct {
    uint64_t unused : 1, expected : 20, transactions : 21, lock : 1, pending : 20, phase : 1;
} HopperBarrier;

static void locate_barriers(SassWarp *warp, unsigned position, Lanes lanes, uint8_t **bytes) {
    AccessRequest request = {sizeof(uint64_t), sizeof(uint64_t), ACCESS_ATOMIC};
    locate_operand_lanes(warp, operand_at(warp, position), SPACE_SHARED, lanes, request, bytes);
}

// Returns its state before.
static uint64_t advance(SassWarp *warp, uint8_t *bytes, uint32_t arrivals, int32_t transactions,
                        bool drops) {
    HopperBarrier barrier;
    uint64_t old;
    memcpy(&old, bytes, sizeof old);
    memcpy(&barrier, bytes, sizeof barrier);
    barrier.expected += drops ? arrivals : 0;
    barrier.pending += arrivals;
    barrier.transactions += (uint32_t)transactions;
    if (!barrier.pending && !barrier.transactions) {
        barrier.pending = barrier.expected;
        barrier.phase ^= 1;
    }
    memcpy(bytes, &barrier, sizeof barrier);
    warp->block->launch->has_stored = true;
    record_signal(warp->block, warp->index, bytes);
    return old;
}

// The variant says what arrives (A) and what transactions are expected (T): none, one or the
// operand.
SASS_HANDLER(run_arrive) {
    enum { ONE_ARRIVAL, ARRIVALS, ONE_TRANSACTION };
    uint8_t *bytes[SIM_WARP_SIZE];
    uint64_t states[SIM_WARP_SIZE] = {0};
    locate_barriers(warp, 1, lanes, bytes);
    const uint32_t *counts = read_words(warp, 2);
    const int *variants = instruction->form->variants;
    FOR_EACH_LANE(lane, lanes)
        states[lane] = advance(warp, bytes[lane],
                               variants[0] == ARRIVALS ? counts[lane] : variants[0] == ONE_ARRIVAL,
                               variants[0] == ONE_TRANSACTION, variants[1] != NO_VARIANT);
    write_pairs(warp, 0, lanes, states);
}

// On sm_80 the code itself makes a barrier, tests it and changes its counts, with plain accesses.
SASS_HANDLER(run_arrive_on_ampere) {
    bool has_result = instruction->operand_count == 2;
    uint8_t *bytes[SIM_WARP_SIZE];
    uint64_t states[SIM_WARP_SIZE] = {0};
    if (!has_result)
        complete_sass_copies(warp, lanes);
    locate_barriers(warp, has_result, lanes, bytes);
    FOR_EACH_LANE(lane, lanes) {
        AmpereBarrier barrier;
        memcpy(&states[lane], bytes[lane], sizeof barrier);
        memcpy(&barrier, bytes[lane], sizeof barrier);
        if (!++barrier.pending) {
            barrier.pending = barrier.expected | 1u << 30;
            barrier.phase ^= 1;
        }
        memcpy(bytes[lane], &barrier, sizeof barrier);
    }
    warp->block->launch->has_stored = true;
    record_release(warp->block, warp->index);
    if (has_result)
        write_pairs(warp, 0, lanes, states);
}

SASS_HANDLER(run_arrive_after_copies) {
    uint8_t *bytes[SIM_WARP_SIZE];
    bool ends_transaction = instruction->form->variants[0];
    complete_sass_copies(warp, lanes);
    locate_barriers(warp, 0, lanes, bytes);
    FOR_EACH_LANE(lane, lanes)
        advance(warp, bytes[lane], !ends_transaction, -(int32_t)ends_transaction, false);
}

// True once the phase whose parity is the operand's top bit is over.
SASS_HANDLER(run_check_phase) {
    uint8_t *bytes[SIM_WARP_SIZE];
    locate_barriers(warp, 1, lanes, bytes);
    const uint32_t *parities = read_words(warp, 2);
    Lanes are_over = 0;
    FOR_EACH_LANE(lane, lanes) {
        HopperBarrier barrier;
        memcpy(&barrier, bytes[lane], sizeof barrier);
        if (barrier.phase == parities[lane] >> 31)
            continue;
        are_over |= lane_bit(lane);
        record_wait(warp->block, warp->index, bytes[lane]);
    }
    if (are_over != lanes)
        warp->turn = 0;
    write_predicate(warp, 0, lanes, are_over);
}

SASS_HANDLER(run_exchange) {
    uint8_t *bytes[SIM_WARP_SIZE];
    uint64_t values[SIM_WARP_SIZE], old;
    unsigned lane = first_lane(lanes);
    locate_barriers(warp, 1, lane_bit(lane), bytes);
    read_pairs(warp, 2, values);
    memcpy(&old, bytes[lane], sizeof old);
    memcpy(bytes[lane], &values[lane], sizeof old);
    warp->block->launch->has_stored = true;
    write_same(warp, 0, lanes, old);
}

const SassSyntax sass_mbarrier_syntax[] = {
    {"SYNCS EXCH 64", "=R2 @1 R2", run_exchange, SASS_UNIT_SHARED},
    {"SYNCS ARRIVE TRANS64 RED? =A1T0|ART0|A0T1 =OPTOUT?", "=R2 @1 R", run_arrive,
     SASS_UNIT_SHARED},
    {"SYNCS PHASECHK TRANS64 TRYWAIT?", "=P @1 R", run_check_phase, SASS_UNIT_SHARED},
    {"ARRIVES LDGSTSBAR 64 =ARVCNT|TRANSCNT", "@1", run_arrive_after_copies, SASS_UNIT_MEMORY},
    {"ATOMS ARRIVE 64", "=R2 @1", run_arrive_on_ampere, SASS_UNIT_SHARED},
    {"ARRIVES LDGSTSBAR 64", "@1", run_arrive_on_ampere, SASS_UNIT_MEMORY},
    {0},
};
