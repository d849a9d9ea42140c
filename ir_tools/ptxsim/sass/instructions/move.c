// Moves and selections, from registers, constants and special registers.

#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/sass/driver_bank.h"
#include "ir_tools/ptxsim/sass/instructions/values.h"
#include "ir_tools/ptxsim/sass/load/decode.h"

SASS_HANDLER(run_move) {
    Row values;
    write_words(warp, 0, lanes, memcpy(values, read_words(warp, 1), sizeof values));
}

static void select_rows(SassWarp *warp, Lanes lanes, const uint32_t *a, const uint32_t *b) {
    Lanes takes_first = read_predicate(warp, 3);
    Row result;
    FOR_ALL_LANES(lane)
    result[lane] = (takes_first >> lane & 1 ? a : b)[lane];
    write_words(warp, 0, lanes, result);
}

SASS_HANDLER(run_select) {
    select_rows(warp, lanes, read_words(warp, 1), read_words(warp, 2));
}

SASS_HANDLER(run_select_singles) {
    select_rows(warp, lanes, read_singles(warp, 1), read_singles(warp, 2));
}

// The result takes the predicates that the mask has, in one byte, and the source's other bits.
SASS_HANDLER(run_pack_predicates) {
    const uint32_t *others = read_words(warp, 2), *masks = read_words(warp, 3);
    unsigned shift = 8u * (unsigned)(instruction->form->variants[0] + 1);
    const Lanes *predicates = &warp->predicates[operand_at(warp, 1)->number - SASS_P0];
    Row result = {0};
    FOR_EACH_LANE(lane, lanes) {
        uint32_t bits = 0, mask = (masks[lane] & 0xff) << shift;
        for (unsigned number = 0; number < SASS_PT - SASS_P0; number++)
            bits |= (predicates[number] >> lane & 1) << number;
        result[lane] = (others[lane] & ~mask) | (bits << shift & mask);
    }
    write_words(warp, 0, lanes, result);
}

SASS_HANDLER(run_unpack_predicates) {
    uint64_t bytes[SIM_WARP_SIZE];
    read_typed(warp, 1, &instruction->form->numbers.types[1], bytes);
    const uint32_t *masks = read_words(warp, 2);
    unsigned first = operand_at(warp, 0)->number;
    Lanes *predicates = &warp->predicates[first - SASS_P0];
    FOR_EACH_LANE(lane, first == SASS_UP0 ? ALL_LANES : lanes)
        FOR_EACH_LANE(number, masks[lane] & 0x7f) {
            predicates[number] &= ~lane_bit(lane);
            predicates[number] |= (Lanes)(bytes[lane] >> number & 1) << lane;
        }
}

// A uniform register takes the first lane's value. The predicate says which lanes had another.
SASS_HANDLER(run_to_uniform) {
    const uint32_t *words = read_words(warp, 2);
    uint32_t value = words[first_lane(lanes)];
    Row differences;
    FOR_ALL_LANES(lane)
    differences[lane] = words[lane] ^ value;
    write_predicate(warp, 0, lanes, lanes_with(differences));
    write_same(warp, 1, lanes, value);
}

static uint64_t load_constant(SassWarp *warp, unsigned lane) {
    const SassOperand *source = operand_at(warp, 1);
    const Type *type = warp->instruction->form->numbers.types;
    uint32_t offset =
        warp->rows[source->number][lane] + warp->rows[source->uniform][0] + source->value;
    uint64_t value;
    if (offset % (type->bits / 8u))
        report_fault(sass_thread(warp, lane), SIM_MISALIGNED_ADDRESS,
                     "read of %u bytes at offset 0x%x of constant bank %u", type->bits / 8u, offset,
                     source->bank);
    read_constant(warp, source->bank, offset, &value, sizeof value);
    if (warp->step)
        warp->step->addresses[lane] = offset;
    return extend(type, value);
}

SASS_HANDLER(run_load_constant) {
    if (warp->step) {
        warp->step->constant = lanes;
        warp->step->bytes = instruction->form->numbers.types->bits / 8u;
    }
    if (operand_at(warp, 1)->number == SASS_RZ) {
        write_same(warp, 0, lanes, load_constant(warp, first_lane(lanes)));
        if (warp->step)
            FOR_EACH_LANE(lane, lanes)
                warp->step->addresses[lane] = warp->step->addresses[first_lane(lanes)];
        return;
    }
    uint64_t values[SIM_WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, lanes)
        values[lane] = load_constant(warp, lane);
    write_pairs(warp, 0, lanes, values);
}

// clang-format off
#define SPECIAL_REGISTERS(X) \
    X(ZERO, "SRZ") X(THREAD_X, "SR_TID.X") X(THREAD_Y, "SR_TID.Y") X(THREAD_Z, "SR_TID.Z") \
    X(BLOCK_X, "SR_CTAID.X") X(BLOCK_Y, "SR_CTAID.Y") X(BLOCK_Z, "SR_CTAID.Z") \
    X(LANE, "SR_LANEID") X(LANES_EQUAL, "SR_EQMASK") X(LANES_BELOW, "SR_LTMASK") \
    X(LANES_UP_TO, "SR_LEMASK") X(LANES_ABOVE, "SR_GTMASK") X(LANES_FROM, "SR_GEMASK") \
    X(RANK, "SR_CgaCtaId") X(SHARED_WINDOW, "SR_SWINHI") X(WARP, "SR_VIRTID") \
    X(MULTIPROCESSOR, "SR_VIRTUALSMID") X(CLOCK, "SR_CLOCKLO") X(TIMER, "SR_GLOBALTIMERLO") \
    X(STACK_END, "SR_LMEMHIOFF")
// clang-format on
#define ENUMERATE(name, text) SPECIAL_##name,
#define SPELL(name, text) text,
typedef enum { SPECIAL_REGISTERS(ENUMERATE) } Special;

int special_register_named(const char *name) {
    static const char *const names[] = {SPECIAL_REGISTERS(SPELL)};
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (!strcmp(names[index], name))
            return (int)index;
    return -1;
}

static uint64_t special_value(const SassWarp *warp, Special special, unsigned lane) {
    const Block *block = warp->block;
    switch (special) {
    case SPECIAL_THREAD_X:
        return thread_number(sass_thread(warp, lane)) % block->launch->shape.block.x;
    case SPECIAL_THREAD_Y: return index_of_thread(sass_thread(warp, lane)).y;
    case SPECIAL_THREAD_Z: return index_of_thread(sass_thread(warp, lane)).z;
    case SPECIAL_BLOCK_X: return block->index.x;
    case SPECIAL_BLOCK_Y: return block->index.y;
    case SPECIAL_BLOCK_Z: return block->index.z;
    case SPECIAL_LANE: return lane;
    case SPECIAL_LANES_EQUAL: return lane_bit(lane);
    case SPECIAL_LANES_BELOW: return low_mask(lane);
    case SPECIAL_LANES_UP_TO: return low_mask(lane + 1);
    case SPECIAL_LANES_ABOVE: return (Lanes)~low_mask(lane + 1);
    case SPECIAL_LANES_FROM: return (Lanes)~low_mask(lane);
    case SPECIAL_SHARED_WINDOW: return window_of(SPACE_SHARED) >> 32;
    case SPECIAL_STACK_END: return SASS_STACK_TOP - warp->stack_bytes;
    case SPECIAL_WARP: return warp->index << 8 | lane;
    case SPECIAL_MULTIPROCESSOR: return block->number % settings()->multiprocessors;
    case SPECIAL_CLOCK:
    case SPECIAL_TIMER: require_order(); return warp->cycle ? *warp->cycle : block->launch->work;
    default: return 0;
    }
}

SASS_HANDLER(run_special) {
    uint64_t values[SIM_WARP_SIZE] = {0};
    Special special = (Special)operand_at(warp, 1)->value;
    if (special != SPECIAL_ZERO)
        FOR_EACH_LANE(lane, lanes)
            values[lane] = special_value(warp, special, lane);
    write_pairs(warp, 0, lanes, values);
}

SASS_HANDLER(run_own_address) {
    const SassOperand *label = operand_at(warp, 1);
    write_same(warp, 0, lanes,
               label->kind == SASS_ABSENT ? address_of_instruction(warp->kernel, instruction)
                                          : label->value);
}

#define CONSTANT_TYPES " #32|64|U8|S8|U16|S16?"

const SassSyntax sass_move_syntax[] = {
    {"MOV|UMOV", "=R R", run_move, SASS_UNIT_ALU},
    {"SEL|USEL", "=R R R P", run_select, SASS_UNIT_ALU},
    {"FSEL FTZ?", "=R F F P", run_select_singles, SASS_UNIT_ALU},
    {"P2R|UP2UR =B1|B2|B3?", "=R PR R R", run_pack_predicates, SASS_UNIT_ALU},
    {"R2P|UR2UP #U8? #U8?", "=PR U R", run_unpack_predicates, SASS_UNIT_ALU},
    {"R2UR", "=P? =R R", run_to_uniform, SASS_UNIT_ALU},
    {"LDC|ULDC" CONSTANT_TYPES, "=T C", run_load_constant, SASS_UNIT_CONSTANT},
    {"S2R|S2UR", "=R S", run_special, SASS_UNIT_SPECIAL},
    {"CS2R #64|32?", "=T S", run_special, SASS_UNIT_ALU},
    {"LEPC", "=R2 L?", run_own_address, SASS_UNIT_ALU},
    {0},
};
