// cp.async.bulk, cp.reduce.async.bulk, st.async and red.async. device/transfers.c carries them out.

#include "ir_tools/ptxsim/ptx/instructions/bulk_copy.h"

#include "ir_tools/ptxsim/device/async_proxy.h"
#include "ir_tools/ptxsim/device/distributed.h"
#include "ir_tools/ptxsim/device/findings.h"
#include "ir_tools/ptxsim/ptx/instructions/reduction.h"

#include <string.h>

enum { BULK_ALIGNMENT = 16 };

Tile locate_tile(Warp *warp, const Address *address, unsigned lane, AccessRequest request) {
    Attempt attempt = {thread_of(warp, lane), address->space, address_in_lane(warp, address, lane),
                       request};
    uint8_t *bytes = locate_async(&attempt);
    Block *block = owner_of(warp->block, bytes);
    bool may_be_remote =
        request.kind != ACCESS_READ &&
        (address->space == SPACE_GENERIC || HAS(warp->instruction->form, CLUSTER_WINDOW));
    if (!block)
        refuse_access(&attempt, SIM_WRONG_SPACE, "it must be in shared memory");
    if (block != warp->block && !may_be_remote)
        refuse_access(&attempt, SIM_WRONG_SPACE, "it must be in this block's shared memory");
    return (Tile){block, (uint32_t)(bytes - block->shared), request.size, request.size};
}

void start_toward_shared(Warp *warp, unsigned lane, Transfer *transfer, const Address *mbarrier,
                         unsigned mask_position) {
    const Instruction *instruction = warp->instruction;
    Tile object = locate_tile(warp, mbarrier, lane,
                              (AccessRequest){sizeof(Mbarrier), sizeof(Mbarrier), ACCESS_ATOMIC});
    if (object.block != transfer->destination.block)
        fault(warp, lane, SIM_ILLEGAL_ADDRESS,
              "the mbarrier is in the block of rank %u, and the destination in that of rank %u",
              object.block->rank, transfer->destination.block->rank);
    uint8_t *bytes = object.block->shared + object.offset;
    if (HAS(instruction->form, MULTICAST)) {
        transfer->mbarrier = (Mbarrier *)bytes;
        multicast_transfer(transfer, (uint16_t)row(warp, instruction, mask_position)[lane]);
    } else {
        transfer->mbarrier = valid_mbarrier(transfer->issuer, bytes);
        start_transfer(transfer);
    }
}

// Only the reductions name a type and an operation.
static Reduction reduction_of(const Form *form) {
    return HAS(form, REDUCE) ? make_reduction(form->types, form->variants[0], true)
                             : (Reduction){0};
}

static uint32_t bulk_size(Warp *warp, const Instruction *instruction, unsigned lane) {
    uint32_t size = (uint32_t)row(warp, instruction, 0)[lane];
    if (size % BULK_ALIGNMENT)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the size, %u, is not a multiple of 16", size);
    return size;
}

static Run global_run(Warp *warp, const Address *address, unsigned lane, uint32_t size) {
    Attempt attempt = {thread_of(warp, lane), SPACE_GLOBAL, address_in_lane(warp, address, lane),
                       (AccessRequest){size, BULK_ALIGNMENT}};
    return (Run){checked_address(&attempt), 0, size};
}

static void copy_in_lane(Warp *warp, const Instruction *instruction, unsigned lane, uint32_t size) {
    const Address *to = &instruction->addresses[0], *from = &instruction->addresses[1];
    Tile source = {0}, destination = {0};
    if (from->space == SPACE_SHARED)
        source = locate_tile(warp, from, lane, (AccessRequest){size, BULK_ALIGNMENT, ACCESS_READ});
    if (to->space == SPACE_SHARED)
        destination =
            locate_tile(warp, to, lane, (AccessRequest){size, BULK_ALIGNMENT, ACCESS_WRITE});
    if (source.block == destination.block)
        report_finding(thread_of(warp, lane), FINDING_ASYNC, NULL,
                       "a copy from shared memory must go to another block's");
    bool has_global_side = !source.block || !destination.block;
    Transfer *transfer = make_transfer(thread_of(warp, lane), size, has_global_side);
    transfer->source = source;
    transfer->destination = destination;
    transfer->reduction = reduction_of(instruction->form);
    if (has_global_side)
        transfer->runs[0] = global_run(warp, source.block ? to : from, lane, size);
    read_transfer(transfer);
    if (destination.block)
        start_toward_shared(warp, lane, transfer, &instruction->addresses[2], 1);
    else
        start_transfer(transfer);
}

static void run_copy(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes) {
        uint32_t size = bulk_size(warp, instruction, lane);
        if (size)
            copy_in_lane(warp, instruction, lane, size);
    }
}

static void run_prefetch(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        global_run(warp, instruction->addresses, lane, bulk_size(warp, instruction, lane));
}

static void send_operands(Warp *warp, const Instruction *instruction, Lanes lanes,
                          Reduction reduction) {
    const Form *form = instruction->form;
    unsigned element_bytes = form->types->bits / 8u, size = element_bytes * form->vector_size;
    if (warp->block->cluster->block_count == 1)
        fault(warp, first_lane(lanes), SIM_ILLEGAL_INSTRUCTION,
              "it needs a cluster of several blocks");
    FOR_EACH_LANE(lane, lanes) {
        Tile destination = locate_tile(warp, instruction->addresses, lane,
                                       (AccessRequest){size, size, ACCESS_WRITE});
        Transfer *transfer = make_transfer(thread_of(warp, lane), size, 0);
        transfer->destination = destination;
        transfer->reduction = reduction;
        for (unsigned index = 0; index < form->vector_size; index++)
            memcpy(transfer->data + index * element_bytes, &row(warp, instruction, index)[lane],
                   element_bytes);
        start_toward_shared(warp, lane, transfer, &instruction->addresses[1], 0);
    }
}

static void run_store(Warp *warp, const Instruction *instruction, Lanes lanes) {
    send_operands(warp, instruction, lanes, (Reduction){0});
}

static void run_reduce(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    send_operands(warp, instruction, lanes, make_reduction(form->types, form->variants[0], false));
}

static void run_commit(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)instruction;
    FOR_EACH_LANE(lane, lanes)
        commit_bulk_group(thread_of(warp, lane));
}

static void run_wait(Warp *warp, const Instruction *instruction, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        await_bulk_groups(thread_of(warp, lane), (uint32_t)row(warp, instruction, 0)[lane],
                          instruction->form->variants[0] != NO_VARIANT);
}

static void run_proxy_fence(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)lanes;
    const Form *form = instruction->form;
    const Cluster *cluster = warp->block->cluster;
    if (form->spaces[0] == SPACE_GLOBAL)
        return;
    bool is_for_cluster = form->spaces[0] == SPACE_GENERIC || HAS(form, CLUSTER_WINDOW);
    for (uint32_t rank = 0; rank < cluster->block_count; rank++)
        if (is_for_cluster || rank == warp->block->rank)
            fence_async_proxy(cluster->blocks[rank]);
}

#define TO_CLUSTER " shared::cluster shared::cta" ON_MBARRIER
#define TO_GLOBAL " global shared::cta bulk_group" WITH_HINT
#define INTEGERS " b32|u32|s32|b64|u64|s64"

const Syntax bulk_copy_syntax[] = {
    {"cp async bulk " SHARED_SPACES " global" ON_MBARRIER WITH_HINT, "@ @ u32 @ b64?", run_copy},
    {"cp async bulk shared::cluster global multicast::cluster" ON_MBARRIER WITH_HINT,
     "@ @ u32 @ b16 b64?", run_copy},
    {"cp async bulk" TO_CLUSTER, "@ @ u32 @", run_copy},
    {"cp async bulk" TO_GLOBAL, "@ @ u32 b64?", run_copy},
    {"cp reduce async bulk" TO_CLUSTER " " REDUCTIONS INTEGERS, "@ @ u32 @", run_copy},
    {"cp reduce async bulk" TO_GLOBAL " " REDUCTIONS INTEGERS, "@ @ u32 b64?", run_copy},
    {"cp reduce async bulk" TO_GLOBAL " " FLOAT_OPERATIONS " noftz? f16|bf16|f32|f64",
     "@ @ u32 b64?", run_copy},
    {"cp async bulk prefetch L2 global" WITH_HINT, "@ u32 b64?", run_prefetch},
    {"cp async bulk commit_group", "", run_commit},
    {"cp async bulk wait_group =read?", "u32", run_wait},
    {"st async weak|cluster? shared::cluster?" ON_MBARRIER " v2|v4?" INTEGERS "|f32|f64", "@ {T} @",
     run_store},
    {"red async relaxed cluster shared::cluster?" ON_MBARRIER " " REDUCTIONS INTEGERS, "@ T @",
     run_reduce},
    {"fence|membar proxy async global|" SHARED_SPACES "?", "", run_proxy_fence},
    {"fence proxy async::generic acquire|release sync_restrict::shared::cta|"
     "sync_restrict::shared::cluster cluster",
     "", run_proxy_fence},
    {0},
};
