// Loads and stores. Every access takes effect at once, which satisfies any ordering or scope.

#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

// The rows that an access moves, each `row_bytes` wide in memory. 128 bits take two.
typedef struct {
    unsigned row_count, row_bytes;
    uint8_t *bytes[SIM_WARP_SIZE];
} Transfer;

static inline void prepare(Transfer *transfer, Warp *warp, const Instruction *instruction,
                           Lanes lanes, Access kind) {
    const Form *form = instruction->form;
    unsigned size = form->types->bits / 8u * form->vector_size;
    transfer->row_bytes = MIN(form->types->bits, 64) / 8u;
    transfer->row_count = form->vector_size << (form->types->bits > 64);
    locate_lanes(warp, instruction->addresses, lanes,
                 (AccessRequest){size, size, kind, (uint8_t)transfer->row_bytes}, transfer->bytes);
}

static inline uint64_t load_value(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static inline void load_row(uint64_t *result, uint8_t *const *bytes, Lanes lanes, unsigned offset,
                            unsigned size, uint64_t sign) {
    if (sign)
        IN_EACH_LANE(lane, lanes,
                     result[lane] = (load_value(bytes[lane] + offset, size) ^ sign) - sign);
    else
        IN_EACH_LANE(lane, lanes, result[lane] = load_value(bytes[lane] + offset, size));
}

static inline void store_row(const uint64_t *source, uint8_t *const *bytes, Lanes lanes,
                             unsigned offset, unsigned size) {
    // Lanes may store to the same place. Which one wins is open.
    IN_EACH_LANE(lane, lanes, memcpy(bytes[lane] + offset, &source[lane], size));
}

// Each size gets a copy of the loop, in which memcpy is one move.
static void run_load(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    Transfer transfer;
    prepare(&transfer, warp, instruction, lanes,
            HAS(form, NC) ? ACCESS_NONCOHERENT_READ : ACCESS_READ);
    if (warp->block->races)
        FOR_EACH_LANE(lane, lanes)
            note_read(warp, lane, transfer.bytes[lane], transfer.row_count * transfer.row_bytes);
    for (unsigned index = 0; index < transfer.row_count; index++) {
        uint64_t *result = row(warp, instruction, index), sign = form->types->sign;
        switch (transfer.row_bytes) {
        case 1: load_row(result, transfer.bytes, lanes, index, 1, sign); break;
        case 2: load_row(result, transfer.bytes, lanes, index * 2, 2, sign); break;
        case 4: load_row(result, transfer.bytes, lanes, index * 4, 4, sign); break;
        default: load_row(result, transfer.bytes, lanes, index * 8, 8, 0); break;
        }
    }
}

static void run_polling_load(Warp *warp, const Instruction *instruction, Lanes lanes) {
    run_load(warp, instruction, lanes);
    note_poll(warp, false);
    note_acquire(warp);
}

static void store_checking_races(Warp *warp, const Instruction *instruction, Lanes lanes,
                                 const Transfer *transfer) {
    if (HAS(instruction->form, RELEASE))
        note_release(warp);
    FOR_EACH_LANE(lane, lanes)
        for (unsigned index = 0; index < transfer->row_count; index++)
            write_bytes(warp, lane, transfer->bytes[lane] + index * transfer->row_bytes,
                        &row(warp, instruction, index)[lane], transfer->row_bytes);
}

static void run_store(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Transfer transfer;
    prepare(&transfer, warp, instruction, lanes, ACCESS_WRITE);
    if (warp->block->races) {
        store_checking_races(warp, instruction, lanes, &transfer);
        return;
    }
    for (unsigned index = 0; index < transfer.row_count; index++) {
        const uint64_t *source = row(warp, instruction, index);
        switch (transfer.row_bytes) {
        case 1: store_row(source, transfer.bytes, lanes, index, 1); break;
        case 2: store_row(source, transfer.bytes, lanes, index * 2, 2); break;
        case 4: store_row(source, transfer.bytes, lanes, index * 4, 4); break;
        default: store_row(source, transfer.bytes, lanes, index * 8, 8); break;
        }
    }
}

static void run_fence(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)instruction, (void)lanes;
    note_release(warp);
    note_acquire(warp);
}

void run_nothing(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)warp, (void)instruction, (void)lanes;
}

// There is no cache, so any policy will do.
static LANEWISE(run_create_policy, 0);

#define DATA " v2|v4|v8? b8|u8|s8|b128|" REGISTER_TYPES
#define WRITABLE "global|local|param|param::func|" SHARED_SPACES
#define PRIORITIES "L2::evict_normal|L2::evict_first|L2::evict_last|L2::evict_unchanged"
#define HINTS                                                                                      \
    " L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate?"        \
    " " PRIORITIES "? L2::cache_hint?"
#define LOAD_HINTS HINTS " L2::64B|L2::128B|L2::256B?"

const Syntax load_store_syntax[] = {
    {"ld weak? const|param::entry|" WRITABLE "? ca|cg|cs|lu?" LOAD_HINTS DATA, "={T}+ @ b64?",
     run_load},
    {"ld volatile|relaxed|acquire|cv mmio? " SCOPES "? const|" WRITABLE "?" LOAD_HINTS DATA,
     "={T}+ @ b64?", run_polling_load},
    {"ld global nc ca|cg|cs?" LOAD_HINTS DATA, "={T}+ @ b64?", run_load},
    {"ldu global?" DATA, "={T}+ @", run_load},
    {"st weak|volatile|relaxed|release? mmio? " SCOPES "? " WRITABLE "? wb|cg|cs|wt?" HINTS DATA,
     "@ {T}+ b64?", run_store},
    {"prefetch|prefetchu global|local? L1|L2|" PRIORITIES, "@", run_nothing},
    {"applypriority|discard global? L2|L2::evict_normal", "@ u64", run_nothing},
    {"createpolicy fractional " PRIORITIES " " PRIORITIES "? b64", "=T f32?", run_create_policy},
    {"createpolicy range global? " PRIORITIES " " PRIORITIES "? b64", "=T @ u32 u32",
     run_create_policy},
    {"createpolicy cvt L2 b64", "=T T", run_create_policy},
    {"membar cta|gl|sys", "", run_fence},
    {"fence sc|acq_rel|acquire|release? mbarrier_init|sync_restrict::shared::cta|"
     "sync_restrict::shared::cluster? " SCOPES,
     "", run_fence},
    {"fence|membar proxy alias", "", run_nothing},
    {"griddepcontrol launch_dependents|wait", "", run_nothing},
    {"pmevent mask?", "u32", run_nothing},
    {0},
};
