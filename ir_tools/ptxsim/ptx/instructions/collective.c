// Shuffles, votes and the other instructions in which a warp's lanes see each other's values.

#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/ptx/instructions/team.h"

#include <math.h>

// A lane may write the register that another has yet to read, so sources are copied first.
static void gather(const Team *team, unsigned position, uint64_t *values) {
    FOR_EACH_LANE(lane, team->lanes)
        values[lane] = *team_operand(team, position, lane) & team->instruction->form->types->mask;
}

// Returns -1 if the source is out of range.
static int shuffle_source(int mode, int lane, int distance, int limits) {
    int segment = limits >> 8 & 31, first = lane & segment;
    int bound = first | (limits & 31 & ~segment);
    int source = (int[]){lane - distance, lane + distance, lane ^ distance,
                         first | (distance & ~segment)}[mode];
    return (mode == 0 ? source >= bound : source <= bound) ? source : -1;
}

static void run_shuffle(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    uint64_t values[SIM_WARP_SIZE];
    if (!assemble_team(warp, lanes, row(warp, instruction, 5), &team))
        return;
    gather(&team, 2, values);
    FOR_EACH_LANE(lane, team.lanes) {
        int source = shuffle_source(instruction->form->variants[0], (int)lane,
                                    (int)(*team_operand(&team, 3, lane) & 31),
                                    (int)*team_operand(&team, 4, lane));
        uint64_t *result = team_operand(&team, 0, lane);
        if (source < 0)
            *result = values[lane];
        else if (team.members[lane] & lane_bit((unsigned)source))
            *result = values[source];
        else
            fill_with_noise(result, sizeof *result);
        *team_operand(&team, 1, lane) = source >= 0;
    }
}

static Lanes lanes_with(const Team *team, const uint64_t *values, uint64_t value) {
    Lanes matching = 0;
    FOR_EACH_LANE(lane, team->lanes)
        matching |= (Lanes)(values[lane] == value) << lane;
    return matching;
}

static void run_vote(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    if (!assemble_team(warp, lanes, row(warp, instruction, 2), &team))
        return;
    Lanes ayes = 0;
    FOR_EACH_LANE(lane, team.lanes)
        ayes |= (Lanes)(*team_operand(&team, 1, lane) & 1) << lane;
    FOR_EACH_LANE(lane, team.lanes) {
        Lanes ballot = ayes & team.members[lane];
        bool is_all = ballot == team.members[lane];
        Lanes results[] = {is_all, ballot != 0, is_all || !ballot, ballot};
        *team_operand(&team, 0, lane) = results[instruction->form->variants[0]];
    }
}

static void run_match(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    uint64_t values[SIM_WARP_SIZE];
    if (!assemble_team(warp, lanes, row(warp, instruction, 3), &team))
        return;
    gather(&team, 2, values);
    FOR_EACH_LANE(lane, team.lanes) {
        Lanes matching = lanes_with(&team, values, values[lane]) & team.members[lane];
        bool is_all = matching == team.members[lane], wants_all = instruction->form->variants[0];
        *team_operand(&team, 0, lane) = is_all || !wants_all ? matching : 0;
        *team_operand(&team, 1, lane) = is_all;
    }
}

static uint64_t reduce_floats(const Form *form, uint64_t first, uint64_t second) {
    double a = as_single(first), b = as_single(second);
    if (HAS(form, NAN) && (isnan(a) || isnan(b)))
        return SINGLE_NAN;
    double (*better)(double, double) = form->variants[0] ? float_maximum : float_minimum;
    return single_result((float)(HAS(form, ABS) ? better(fabs(a), fabs(b)) : better(a, b)));
}

static uint64_t reduce_pair(const Form *form, uint64_t a, uint64_t b) {
    if (form->types->kind == KIND_FLOAT)
        return reduce_floats(form, a, b);
    bool is_less = order_key(form->types, a) < order_key(form->types, b);
    return (uint64_t[]){
        is_less ? a : b, is_less ? b : a, a + b, a & b, a | b, a ^ b}[form->variants[0]];
}

static void run_reduce(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    Team team;
    uint64_t values[SIM_WARP_SIZE];
    if (!assemble_team(warp, lanes, row(warp, instruction, 2), &team))
        return;
    gather(&team, 1, values);
    for (Lanes rest = team.lanes, members; rest; rest &= ~members) {
        members = team.members[first_lane(rest)];
        uint64_t total = values[first_lane(members)];
        if (form->types->kind == KIND_FLOAT)
            total = reduce_floats(form, total, total);
        FOR_EACH_LANE(lane, members & (members - 1))
            total = reduce_pair(form, total, values[lane]);
        FOR_EACH_LANE(lane, members)
            *team_operand(&team, 0, lane) = total;
    }
}

static void run_elect(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    if (!assemble_team(warp, lanes, row(warp, instruction, 2), &team))
        return;
    FOR_EACH_LANE(lane, team.lanes) {
        *team_operand(&team, 0, lane) = first_lane(team.members[lane]);
        *team_operand(&team, 1, lane) = lane == first_lane(team.members[lane]);
    }
}

static void run_warp_barrier(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    if (!assemble_team(warp, lanes, row(warp, instruction, 0), &team))
        return;
    for (Lanes rest = team.lanes; rest; rest &= ~team.members[first_lane(rest)])
        record_warp_barrier(warp->block, warp->index, team.members[first_lane(rest)], ~warp->live);
}

static void run_active_mask(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        row(warp, instruction, 0)[lane] = lanes;
}

const Syntax collective_syntax[] = {
    {"shfl sync =up|down|bfly|idx b32", "=T|pred T T T T", run_shuffle, FLOW_PAUSES},
    {"vote sync =all|any|uni pred", "=T T b32", run_vote, FLOW_PAUSES},
    {"vote sync =all|any|uni|ballot b32", "=T pred T", run_vote, FLOW_PAUSES},
    {"match sync =any|all b32|b64", "=b32|pred T b32", run_match, FLOW_PAUSES},
    {"redux sync =min|max|add|and|or|xor u32|s32|b32", "=T T T", run_reduce, FLOW_PAUSES},
    {"redux sync =min|max abs? NaN? f32", "=T T b32", run_reduce, FLOW_PAUSES},
    {"elect sync", "=b32|pred b32", run_elect, FLOW_PAUSES},
    {"bar warp sync", "b32", run_warp_barrier, FLOW_PAUSES},
    {"activemask b32", "=T", run_active_mask},
    {0},
};
