// A cluster's barrier, and the addresses of its blocks' shared memory.

#include "ir_tools/ptxsim/device/cluster_barrier.h"
#include "ir_tools/ptxsim/device/distributed.h"
#include "ir_tools/ptxsim/ptx/warp/whole_warp.h"

static bool arrive(Warp *warp) {
    arrive_at_cluster_barrier(thread_of(warp, first_lane(warp->path->lanes)),
                              !HAS(warp->instruction->form, RELAXED));
    return true;
}

static bool pass(Warp *warp) {
    return pass_cluster_barrier(thread_of(warp, first_lane(warp->path->lanes)));
}

static void run_barrier(Warp *warp, const Instruction *instruction, Lanes lanes) {
    await_condition(warp, lanes, instruction->form->variants[0] ? pass : arrive);
}

void run_shared_address(Warp *warp, const Instruction *instruction, Lanes lanes) {
    uint64_t *result = row(warp, instruction, 0);
    uint64_t address =
        *row(warp, instruction, 1) + rank_bits_of(warp->block->cluster, warp->block->rank);
    FOR_EACH_LANE(lane, lanes)
        result[lane] = address;
}

static uint64_t shared_operand(Warp *warp, const Instruction *instruction, unsigned lane) {
    const Form *form = instruction->form;
    uint64_t address = row(warp, instruction, 1)[lane] & form->types->mask;
    bool is_shared_address =
        form->spaces[0] ? (uint32_t)address < CONST_START : space_of(address) == SPACE_SHARED;
    if (!is_shared_address)
        fault(warp, lane, SIM_WRONG_SPACE, "0x%lx is not an address in shared memory", address);
    return address;
}

// A rank past the cluster is a fault only if the address is used: code maps first and guards later.
static void run_map(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Cluster *cluster = warp->block->cluster;
    FOR_EACH_LANE(lane, lanes) {
        uint32_t rank = MIN((uint32_t)row(warp, instruction, 2)[lane], SIM_MAX_CLUSTER_BLOCKS);
        uint32_t bits = rank ? (rank + 1) << RANK_SHIFT : rank_bits_of(cluster, 0);
        row(warp, instruction, 0)[lane] =
            without_rank(shared_operand(warp, instruction, lane)) | bits;
    }
}

static void run_block_rank(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        row(warp, instruction, 0)[lane] =
            rank_in_address(warp->block, shared_operand(warp, instruction, lane));
}

static void run_test_own(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        uint64_t generic = row(warp, instruction, 1)[lane];
        row(warp, instruction, 0)[lane] =
            space_of(generic) == SPACE_SHARED &&
            rank_in_address(warp->block, generic) == warp->block->rank;
    }
}

const Syntax cluster_syntax[] = {
    {"barrier cluster =arrive|wait release|relaxed|acquire? aligned?", "", run_barrier,
     FLOW_PAUSES},
    {"mapa shared::cluster? u32|u64", "=T T u32", run_map},
    {"getctarank shared::cluster? u32|u64", "=u32 T", run_block_rank},
    {"isspacep shared|shared::cta", "=pred u64", run_test_own},
    {0},
};
