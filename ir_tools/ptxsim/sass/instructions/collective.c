// Exchanges between the lanes that run an instruction together. None of these waits for a lane: the
// code has gathered them before, with WARPSYNC.

#include "ir_tools/ptxsim/sass/instructions/values.h"

typedef enum { SHUFFLE_INDEX, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY } Shuffle;

// As in the PTX manual's shfl: `limits` has the segment's mask above the last lane. -1 for none.
static int source_lane(Shuffle shuffle, int lane, uint32_t operand, uint32_t limits) {
    int step = operand & 31, segment = limits >> 8 & 31;
    int first = lane & segment, last = first | ((int)limits & 31 & ~segment);
    int source = (int[]){first | (step & ~segment), lane - step, lane + step, lane ^ step}[shuffle];
    return (shuffle == SHUFFLE_UP ? source >= last : source <= last) ? source : -1;
}

SASS_HANDLER(run_shuffle) {
    const uint32_t *values = read_words(warp, 2), *steps = read_words(warp, 3),
                   *limits = read_words(warp, 4);
    Row result;
    Lanes are_in_range = 0;
    // What a lane that does not take part gives is undefined.
    if (lanes != ALL_LANES)
        fill_with_noise(result, sizeof result);
    FOR_EACH_LANE(lane, lanes) {
        int source = source_lane((Shuffle)instruction->form->variants[0], (int)lane, steps[lane],
                                 limits[lane]);
        are_in_range |= (Lanes)(source >= 0) << lane;
        if (source < 0 || lanes >> source & 1)
            result[lane] = values[source < 0 ? lane : (unsigned)source];
    }
    write_words(warp, 1, lanes, result);
    write_predicate(warp, 0, lanes, are_in_range);
}

SASS_HANDLER(run_vote) {
    Lanes ballot = lanes & read_predicate(warp, 2);
    bool outcomes[] = {ballot == lanes, ballot != 0, ballot == lanes || !ballot};
    write_same(warp, 0, lanes, ballot);
    write_predicate(warp, 1, lanes, outcomes[instruction->form->variants[0]] ? ALL_LANES : 0);
}

SASS_HANDLER(run_match) {
    uint64_t values[SIM_WARP_SIZE];
    read_pairs(warp, 2, values);
    Row peers = {0};
    FOR_EACH_LANE(lane, lanes)
        FOR_EACH_LANE(other, lanes)
            peers[lane] |= (Lanes)(values[other] == values[lane]) << other;
    bool all_match = peers[first_lane(lanes)] == lanes, needs_all = instruction->form->variants[0];
    if (needs_all && !all_match)
        memset(peers, 0, sizeof peers);
    write_words(warp, 1, lanes, peers);
    write_predicate(warp, 0, lanes, all_match ? ALL_LANES : 0);
}

// With no operation named, it is AND.
SASS_HANDLER(run_reduce) {
    const Type *type = instruction->form->numbers.types;
    const uint32_t *values = read_words(warp, 1);
    uint32_t total = values[first_lane(lanes)];
    FOR_EACH_LANE(lane, lanes & (lanes - 1)) {
        uint32_t value = values[lane];
        bool is_less = order_key(type, value) < order_key(type, total);
        total = (uint32_t[]){total & value, total | value,           total ^ value,
                             total + value, is_less ? value : total, is_less ? total : value}
            [instruction->form->variants[0] + 1];
    }
    write_same(warp, 0, lanes, total);
}

const SassSyntax sass_collective_syntax[] = {
    {"SHFL =IDX|UP|DOWN|BFLY", "=P =R R R R", run_shuffle, SASS_UNIT_SHARED},
    {"VOTE|VOTEU =ALL|ANY|EQ", "=R? =P P", run_vote, SASS_UNIT_ALU},
    {"MATCH =ANY|ALL #U32|U64?", "=P? =R T", run_match, SASS_UNIT_SPECIAL},
    {"REDUX =OR|XOR|SUM|MIN|MAX? #U32|S32?", "=R R", run_reduce, SASS_UNIT_SPECIAL},
    {0},
};
