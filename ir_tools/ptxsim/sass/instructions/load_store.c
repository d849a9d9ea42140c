// Loads, stores and fences. Every access takes effect at once.

#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/sass/instructions/values.h"

// The opcode's third letter names it.
static Space space_of_opcode(const SassInstruction *instruction) {
    switch (instruction->place.mnemonic[2]) {
    case 'G': return SPACE_GLOBAL;
    case 'S': return SPACE_SHARED;
    case 'L': return SPACE_LOCAL;
    default: return SPACE_GENERIC;
    }
}

SASS_HANDLER(run_load) {
    const Type *type = instruction->form->numbers.types;
    unsigned size = type->bits / 8u;
    Access kind = IS(instruction, CONSTANT) ? ACCESS_NONCOHERENT_READ : ACCESS_READ;
    uint8_t *bytes[SIM_WARP_SIZE];
    locate_operand_lanes(warp, operand_at(warp, 1), space_of_opcode(instruction), lanes,
                         (AccessRequest){size, size, kind}, bytes);
    if (IS(instruction, STRONG)) {
        warp->block->launch->has_polled = true;
        record_acquire(warp->block, warp->index);
    }
    if (warp->block->races)
        FOR_EACH_LANE(lane, lanes)
            if (is_watched_for_races(warp, bytes[lane]))
                record_read(sass_thread(warp, lane), bytes[lane], size);
    for (unsigned word = 0; word < operand_at(warp, 0)->width; word++) {
        Row words = {0};
        if (size >= sizeof *words)
            FOR_EACH_LANE(lane, lanes)
                memcpy(&words[lane], bytes[lane] + word * sizeof *words, sizeof *words);
        else
            FOR_EACH_LANE(lane, lanes)
                words[lane] =
                    (uint32_t)extend(type, bytes[lane][0] | (unsigned)bytes[lane][size - 1] << 8);
        write_word(warp, 0, word, lanes, words);
    }
}

SASS_HANDLER(run_store) {
    unsigned size = instruction->form->numbers.types->bits / 8u;
    uint8_t *bytes[SIM_WARP_SIZE];
    locate_operand_lanes(warp, operand_at(warp, 0), space_of_opcode(instruction), lanes,
                         (AccessRequest){size, size, ACCESS_WRITE}, bytes);
    if (IS(instruction, STRONG))
        record_release(warp->block, warp->index);
    if (size == sizeof(uint32_t) && !warp->block->races) {
        const uint32_t *words = read_words(warp, 1);
        FOR_EACH_LANE(lane, lanes)
            memcpy(bytes[lane], &words[lane], sizeof *words);
        return;
    }
    uint32_t data[SIM_WARP_SIZE][4];
    for (unsigned word = 0; word < operand_at(warp, 1)->width; word++) {
        const uint32_t *words = read_word(warp, 1, word);
        FOR_ALL_LANES(lane)
        data[lane][word] = words[lane];
    }
    FOR_EACH_LANE(lane, lanes)
        store_bytes(warp, lane, bytes[lane], data[lane], size);
}

// Whether a generic address is in the space that the variant names. D is the cluster's shared
// memory.
SASS_HANDLER(run_query_space) {
    static const Space spaces[] = {SPACE_GLOBAL, SPACE_SHARED, SPACE_SHARED, SPACE_LOCAL};
    uint64_t addresses[SIM_WARP_SIZE];
    compute_addresses(warp, operand_at(warp, 2), addresses);
    Lanes are_there = 0;
    FOR_EACH_LANE(lane, lanes) {
        Space space = space_of(addresses[lane]);
        space = space == SPACE_SHARED || space == SPACE_LOCAL ? space : SPACE_GLOBAL;
        are_there |= (Lanes)(space == spaces[instruction->form->variants[0]]) << lane;
    }
    if (operand_at(warp, 1)->number != SASS_RZ)
        refuse_thread(sass_thread(warp, 0), "cannot run QSPC with a result in a register");
    write_predicate(warp, 0, lanes, are_there);
}

SASS_HANDLER(run_fence) {
    record_release(warp->block, warp->index);
    record_acquire(warp->block, warp->index);
}

SASS_HANDLER(run_hint) {
}

#define SIZES " #32|64|128|U8|S8|U16|S16? "

const SassSyntax sass_load_store_syntax[] = {
    {"LDG E CONSTANT?" SIZES SASS_ORDER SASS_EVICTION SASS_PREFETCH, "=T @2", run_load,
     SASS_UNIT_MEMORY},
    {"LD E" SIZES SASS_ORDER SASS_EVICTION SASS_PREFETCH, "=T @2", run_load, SASS_UNIT_MEMORY},
    {"LDL" SIZES SASS_EVICTION, "=T @1", run_load, SASS_UNIT_MEMORY},
    {"LDS" SIZES, "=T @1", run_load, SASS_UNIT_SHARED},
    {"STG|ST E" SIZES SASS_ORDER SASS_EVICTION, "@2 T", run_store, SASS_UNIT_MEMORY},
    {"STL" SIZES SASS_EVICTION, "@1 T", run_store, SASS_UNIT_MEMORY},
    {"STS" SIZES, "@1 T", run_store, SASS_UNIT_SHARED},
    {"QSPC E =G|S|D|L", "=P =R @2", run_query_space, SASS_UNIT_MEMORY},
    {"MEMBAR SC|ALL CTA|SM|GPU|SYS|VC", "", run_fence, SASS_UNIT_MEMORY},
    {"FENCE VIEW ASYNC S|G?", "", run_hint, SASS_UNIT_MEMORY},
    {"ERRBAR|CGAERRBAR", "", run_hint, SASS_UNIT_CONTROL},
    {"CCTL IVALL", "", run_hint, SASS_UNIT_MEMORY},
    {"CCTL E PF1|PF2", "@2", run_hint, SASS_UNIT_MEMORY},
    {0},
};
