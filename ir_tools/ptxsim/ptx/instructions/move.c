// Moves between registers, and between the forms of an address.

#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"

static VECTORIZED(run_move, A);

static void run_move_several(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    unsigned count = form->types->bits > 64 ? 2 : form->vector_size;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t values[4];
        for (unsigned index = 0; index < count; index++)
            values[index] = row(warp, instruction, count + index)[lane];
        for (unsigned index = 0; index < count; index++)
            row(warp, instruction, index)[lane] = values[index];
    }
}

static void run_pack(Warp *warp, const Instruction *instruction, Lanes lanes) {
    unsigned count = instruction->list_sizes[0], bits = instruction->form->types->bits / count;
    unsigned whole_rows = instruction->form->types->bits > 64 ? 2 : 1;
    FOR_EACH_LANE(lane, lanes) {
        unsigned __int128 whole = 0;
        for (unsigned part = count; part--;)
            whole =
                whole << bits | (row(warp, instruction, whole_rows + part)[lane] & low_mask(bits));
        for (unsigned index = 0; index < whole_rows; index++, whole >>= 64)
            row(warp, instruction, index)[lane] = (uint64_t)whole;
    }
}

static void run_unpack(Warp *warp, const Instruction *instruction, Lanes lanes) {
    unsigned count = instruction->list_sizes[0], bits = instruction->form->types->bits / count;
    FOR_EACH_LANE(lane, lanes) {
        unsigned __int128 whole = row(warp, instruction, count)[lane];
        if (instruction->form->types->bits > 64)
            whole |= (unsigned __int128)row(warp, instruction, count + 1)[lane] << 64;
        for (unsigned part = 0; part < count; part++, whole >>= bits)
            row(warp, instruction, part)[lane] = (uint64_t)whole;
    }
}

static bool is_in_space(Space space, uint64_t generic) {
    Space actual = space_of(generic);
    return actual == space || (actual == SPACE_PARAM && space == SPACE_GLOBAL);
}

// As on hardware, the upper half of an address in a window's space does not count.
static inline uint64_t to_generic(Space space, uint64_t address) {
    bool is_extended = (uint64_t)(((int64_t)address >> 32) + 1) <= 2;
    return window_of(space) + (space != SPACE_GLOBAL && is_extended ? (uint32_t)address : address);
}

static LANEWISE(run_to_generic, to_generic(form->spaces[0], A));
static VECTORIZED(run_from_generic, A - window_of(form->spaces[0]));
static LANEWISE(run_test_space, is_in_space(form->spaces[0], A));

#define SPACES "global|local|const|param|param::entry|" SHARED_SPACES

const Syntax move_syntax[] = {
    {"mov pred|" REGISTER_TYPES, "=T T", run_move},
    {"mov b128", "=T T", run_move_several},
    {"mov v2|v4 " REGISTER_TYPES, "={T} {T}", run_move_several},
    {"mov/pack " BIT_TYPES "|b128", "=T {*}", run_pack},
    {"mov/unpack " BIT_TYPES "|b128", "={*} T", run_unpack},
    {"cvta " SPACES " u64", "=T T", run_to_generic},
    {"cvta to " SPACES " u64", "=T T", run_from_generic},
    {"isspacep global|local|const|param|param::entry|shared::cluster", "=pred u64", run_test_space},
    {0},
};
