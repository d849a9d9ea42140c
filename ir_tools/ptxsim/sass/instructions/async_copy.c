// Asynchronous copies. LDGSTS reads at once
// and writes only when it is waited for, so code that uses the data too early sees what was there.

#include "ir_tools/ptxsim/sass/instructions/values.h"

// With .ZFILL, the low bits of the source's address say how many bytes at the end are zeros. Where
// the predicate is false, all are.
SASS_HANDLER(run_copy) {
    unsigned size = instruction->form->numbers.types->bits / 8u;
    Lanes readers =
        operand_at(warp, 2)->kind == SASS_ABSENT ? lanes : lanes & read_predicate(warp, 2);
    uint8_t *sources[SIM_WARP_SIZE], *destinations[SIM_WARP_SIZE];
    uint64_t addresses[SIM_WARP_SIZE];
    compute_addresses(warp, operand_at(warp, 1), addresses);
    unsigned read_sizes[SIM_WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, readers) {
        unsigned zeros = IS(instruction, ZFILL) ? addresses[lane] % size : 0;
        addresses[lane] -= zeros;
        read_sizes[lane] = size - zeros;
        locate_addresses(warp, addresses, SPACE_GLOBAL, lane_bit(lane),
                         (AccessRequest){size - zeros, size, ACCESS_READ}, sources);
    }
    locate_operand_lanes(warp, operand_at(warp, 0), SPACE_SHARED, lanes,
                         (AccessRequest){size, size, ACCESS_WRITE}, destinations);
    FOR_EACH_LANE(lane, lanes) {
        SassCopy copy = {destinations[lane], .size = (uint8_t)size, .lane = (uint8_t)lane};
        if (read_sizes[lane])
            memcpy(copy.data, sources[lane], read_sizes[lane]);
        PUSH(&warp->block->arena, warp->copies, copy);
    }
}

// The copies so far are over when this instruction's scoreboard says that it is.
SASS_HANDLER(run_commit) {
    FOR_EACH(copy, warp->copies)
        if (!copy->commit && instruction->control.write_scoreboard < SASS_SCOREBOARDS) {
            copy->commit = warp->hazards.issued_at;
            copy->scoreboard = instruction->control.write_scoreboard;
        }
}

void complete_sass_copies(SassWarp *warp, Lanes forced) {
    uint32_t kept = 0;
    FOR_EACH(copy, warp->copies) {
        bool is_awaited =
            copy->commit && warp->hazards.scoreboards[copy->scoreboard].passed >= copy->commit;
        if (is_awaited || forced & lane_bit(copy->lane))
            store_bytes(warp, copy->lane, copy->destination, copy->data, copy->size);
        else
            warp->copies.items[kept++] = *copy;
    }
    warp->copies.count = kept;
}

SASS_HANDLER(run_await) {
    await_scoreboard(warp, operand_at(warp, 0)->value, operand_at(warp, 1)->value);
    FOR_EACH_LANE(number, operand_at(warp, 2)->value & (uint32_t)low_mask(SASS_SCOREBOARDS))
        await_scoreboard(warp, number, 0);
}

SASS_HANDLER(run_await_list) {
    FOR_EACH_LANE(number, operand_at(warp, 0)->value & (uint32_t)low_mask(SASS_SCOREBOARDS))
        await_scoreboard(warp, number, 0);
}

const SassSyntax sass_async_copy_syntax[] = {
    {"LDGSTS E BYPASS? #32|64|128? ZFILL?" SASS_PREFETCH, "@1 @2 P?", run_copy, SASS_UNIT_MEMORY},
    {"LDGDEPBAR", "", run_commit, SASS_UNIT_MEMORY},
    {"DEPBAR LE", "S L S?", run_await, SASS_UNIT_CONTROL},
    {"DEPBAR", "S", run_await_list, SASS_UNIT_CONTROL},
    {0},
};
