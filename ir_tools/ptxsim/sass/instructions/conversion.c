// Conversions, with the arithmetic of PTX's cvt. The form's first type is the result's, and its
// second the source's.

#include "ir_tools/ptxsim/ptx/instructions/conversion.h"

#include "ir_tools/ptxsim/sass/instructions/values.h"

#include <math.h>

typedef uint64_t Conversion(const Form *form, uint64_t source);

static void convert(SassWarp *warp, Lanes lanes, Conversion *conversion) {
    const Form *form = &warp->instruction->form->numbers;
    uint64_t values[SIM_WARP_SIZE];
    read_typed(warp, 1, &form->types[1], values);
    FOR_EACH_LANE(lane, lanes)
        values[lane] = conversion(form, values[lane]);
    write_pairs(warp, 0, lanes, values);
}

// Without .NTZ, a NaN becomes the least signed integer of the result's width.
static uint64_t to_integer_keeping_nan(const Form *form, uint64_t source) {
    if (isnan(decode_float(&form->types[1], source)))
        return extend(form->types, (uint64_t)1 << (form->types->bits - 1));
    return float_to_integer(form, source);
}

SASS_HANDLER(run_to_integer) {
    convert(warp, lanes, IS(instruction, NTZ) ? float_to_integer : to_integer_keeping_nan);
}

SASS_HANDLER(run_from_integer) {
    convert(warp, lanes, integer_to_float);
}

SASS_HANDLER(run_between_floats) {
    convert(warp, lanes, convert_elements);
}

static uint64_t saturated(const Form *form, uint64_t source) {
    return clamp_to(form->types, (int64_t)extend(&form->types[1], source));
}

SASS_HANDLER(run_saturate) {
    convert(warp, lanes, saturated);
}

SASS_HANDLER(run_round) {
    const Form *form = &instruction->form->numbers;
    uint64_t values[SIM_WARP_SIZE];
    read_typed(warp, 1, form->types, values);
    FOR_EACH_LANE(lane, lanes) {
        double value = float_operand(form, form->types, values[lane], 0);
        values[lane] = float_result(form, form->types, round_to_integer(form->rounding, value));
    }
    write_pairs(warp, 0, lanes, values);
}

// The first source goes above the second. A third fills what room is left, with its low bits.
static uint32_t packed(const Form *form, uint64_t high, uint64_t low, uint64_t rest) {
    unsigned bits = form->types->bits;
    return (uint32_t)((rest << bits | (high & form->types->mask)) << bits |
                      (low & form->types->mask));
}

static uint32_t pack_floats(const Form *form, uint32_t high, uint32_t low, uint32_t rest) {
    return packed(form, float_result(form, form->types, as_single(high)),
                  float_result(form, form->types, as_single(low)), rest);
}

SASS_LANEWISE(run_pack_floats, TWO(read_singles),
              pack_floats(&instruction->form->numbers, a[lane], b[lane], 0))

SASS_HANDLER(run_pack_bytes) {
    const uint32_t TWO(read_singles), *c = read_words(warp, 3);
    Row result = {0};
    FOR_EACH_LANE(lane, lanes)
        result[lane] = pack_floats(&instruction->form->numbers, a[lane], b[lane], c[lane]);
    write_words(warp, 0, lanes, result);
}

static uint32_t pack_integers(const Form *form, uint32_t high, uint32_t low, uint32_t rest) {
    return packed(form, saturated(form, high), saturated(form, low), rest);
}

SASS_LANEWISE(run_pack_integers, THREE(read_words),
              pack_integers(&instruction->form->numbers, a[lane], b[lane], c[lane]))

static uint32_t pack_whole_numbers(const Form *form, uint32_t high, uint32_t low, uint32_t rest) {
    return packed(form, float_to_integer(form, high), float_to_integer(form, low), rest);
}

SASS_HANDLER(run_pack_whole_numbers) {
    const uint32_t TWO(read_singles), *c = read_words(warp, 3);
    Row result = {0};
    FOR_EACH_LANE(lane, lanes)
        result[lane] = pack_whole_numbers(&instruction->form->numbers, a[lane], b[lane], c[lane]);
    write_words(warp, 0, lanes, result);
}

// Two elements of the source's type to two of the result's, below the low half of a third operand.
SASS_HANDLER(run_convert_pairs) {
    const Form *form = &instruction->form->numbers;
    unsigned bits = form->types[1].bits;
    const uint32_t *words = read_words(warp, 1), *rest = read_words(warp, 2);
    unsigned shift = operand_at(warp, 1)->part == PART_H1 ? 16 : 0;
    Row result = {0};
    FOR_EACH_LANE(lane, lanes) {
        uint32_t pair = words[lane] >> shift;
        result[lane] = packed(form, convert_elements(form, pair >> bits),
                              convert_elements(form, pair), rest[lane]);
    }
    write_words(warp, 0, lanes, result);
}

#define INTEGERS " #S32|U32|S64|U64|S16|U16|S8|U8? "
#define FLOATS " #F32|F64|F16|BF16"
#define TO_WHOLE " TRUNC|FLOOR|CEIL? FTZ? "
#define NARROWING " RELU? SATFINITE? RZ? "

const SassSyntax sass_conversion_syntax[] = {
    {"F2I" INTEGERS FLOATS "? NTZ?" TO_WHOLE, "=T U", run_to_integer, SASS_UNIT_TRANSCENDENTAL},
    {"I2F" FLOATS "?" INTEGERS SASS_ROUNDING, "=T U", run_from_integer, SASS_UNIT_TRANSCENDENTAL},
    {"I2FP #F32 #S32|U32 RZ?", "=T U", run_from_integer, SASS_UNIT_ALU},
    {"F2F" FLOATS FLOATS SASS_ROUNDING "FTZ?", "=T U", run_between_floats,
     SASS_UNIT_TRANSCENDENTAL},
    {"FRND" FLOATS "?" TO_WHOLE, "=T T", run_round, SASS_UNIT_TRANSCENDENTAL},
    {"I2I #U8|S8|U16|S16 #S32 SAT", "=T U", run_saturate, SASS_UNIT_ALU},
    {"I2IP #U8|S8|U4|S4|U2|S2|U16|S16 #S32 SAT", "=R R R R", run_pack_integers, SASS_UNIT_ALU},
    {"F2IP #U8|S8 #F32 TRUNC? NTZ", "=R F F R", run_pack_whole_numbers, SASS_UNIT_ALU},
    {"F2FP #F16|BF16? F32? PACK_AB" NARROWING, "=R F F", run_pack_floats, SASS_UNIT_ALU},
    {"F2FP #TF32 #F32 PACK_B" NARROWING, "=T U", run_between_floats, SASS_UNIT_ALU},
    {"F2FP #E4M3|E5M2 F32 PACK_AB_MERGE_C" NARROWING, "=R F F R", run_pack_bytes, SASS_UNIT_ALU},
    {"F2FP #E4M3|E5M2 #F16 UNPACK_B_MERGE_C" NARROWING, "=R R R", run_convert_pairs, SASS_UNIT_ALU},
    {"F2FP #F16 #E4M3|E5M2 UNPACK_B RELU?", "=R U R?", run_convert_pairs, SASS_UNIT_ALU},
    {0},
};
