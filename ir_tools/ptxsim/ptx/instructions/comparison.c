// Comparison and selection. A comparison operator is the set of outcomes for which it is true.

#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

#define OPERATORS "=lt|eq|le|gt|ne|ge|num|nan|ltu|equ|leu|gtu|neu|geu|lo|ls|hi|hs"

static inline unsigned outcomes_of(const Form *form) {
    static const uint8_t unsigned_outcomes[] = {LESS, LESS | EQUAL, GREATER, GREATER | EQUAL};
    // The operators up to geu are listed in the order of their sets' numbers.
    unsigned position = (unsigned)form->variants[0];
    return position < 14 ? position + 1 : unsigned_outcomes[position - 14];
}

static inline uint64_t integers_compare(uint64_t outcomes, uint64_t a, uint64_t b) {
    return (outcomes & (a < b)) | (outcomes >> 1 & (a == b)) | (outcomes >> 2 & (a > b));
}

static inline bool floats_compare(unsigned outcomes, double a, double b) {
    return outcomes & (a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED);
}

static bool compare(const Form *form, const Type *type, uint64_t a, uint64_t b, unsigned element) {
    if (type->kind != KIND_FLOAT)
        return integers_compare(outcomes_of(form), order_key(type, a), order_key(type, b));
    return floats_compare(outcomes_of(form), float_operand(form, type, a, element),
                          float_operand(form, type, b, element));
}

static bool combine(const Form *form, bool value, uint64_t predicate) {
    bool other = predicate & 1;
    return (bool[]){value, value && other, value || other, value != other}[form->variants[1] + 1];
}

// The second result of these is the sink, unless the instruction has one.
#define SET_PREDICATES(name, comparison)                                                           \
    ALSO_FOR("avx2") static void name(Warp *warp, const Instruction *instruction, Lanes lanes) {   \
        const Type type = instruction->form->types[0];                                             \
        unsigned outcomes = outcomes_of(instruction->form);                                        \
        uint64_t *first = row(warp, instruction, 0), *second = row(warp, instruction, 1);          \
        const uint64_t *a = row(warp, instruction, 2), *b = row(warp, instruction, 3);             \
        (void)type;                                                                                \
        SET_EACH_LANE(first, lane, lanes, comparison);                                             \
        if (instruction->operands[1] != row_operand(warp->kernel, ROW_SINK))                       \
            IN_EACH_LANE(lane, lanes, second[lane] = ~first[lane]);                                \
    }

SET_PREDICATES(compare_integers,
               integers_compare(outcomes, order_key(&type, A), order_key(&type, B)));
SET_PREDICATES(compare_singles, floats_compare(outcomes, as_single(A), as_single(B)));
SET_PREDICATES(compare_doubles, floats_compare(outcomes, as_double(A), as_double(B)));

static void run_set_predicates(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Form *form = instruction->form;
    const uint64_t *a = row(warp, instruction, 2), *b = row(warp, instruction, 3);
    FOR_EACH_LANE(lane, lanes) {
        bool first = compare(form, form->types, A, B, 0);
        bool second = form->types->count == 2 ? compare(form, form->types, A, B, 1) : !first;
        uint64_t other = row(warp, instruction, 4)[lane];
        row(warp, instruction, 0)[lane] = combine(form, first, other);
        row(warp, instruction, 1)[lane] = combine(form, second, other);
    }
}

static uint64_t set_value(const Form *form, uint64_t a, uint64_t b, uint64_t other) {
    const Type *result = &form->types[0], *source = &form->types[1];
    unsigned bits = result->bits / source->count;
    uint64_t truth =
        result->kind == KIND_FLOAT ? encode_float(result, 1, ROUND_NEAREST, false) : low_mask(bits);
    uint64_t packed = 0;
    for (unsigned element = 0; element < source->count; element++)
        if (combine(form, compare(form, source, a, b, element), other))
            packed |= truth << element * bits;
    return packed;
}

static LANEWISE(run_set, set_value(form, A, B, C));
static VECTORIZED(run_select, B ^ ((A ^ B) & -(C & 1)));
static LANEWISE(run_select_by_integer, (int32_t)C >= 0 ? A : B);
static LANEWISE(run_select_by_float, float_operand(form, type + 1, C, 0) >= 0 ? A : B);

#define COMPARED_TYPES REGISTER_TYPES "|" HALF_TYPES
#define SET_TYPES "u16|s16|u32|s32|f32|" HALF_TYPES

const Syntax comparison_syntax[] = {
    {"setp " OPERATORS " " BIT_TYPES "|" INTEGER_TYPES, "=pred|pred T T", compare_integers},
    {"setp " OPERATORS " f32", "=pred|pred T T", compare_singles},
    {"setp " OPERATORS " f64", "=pred|pred T T", compare_doubles},
    {"setp " OPERATORS " =and|or|xor? ftz? " COMPARED_TYPES, "=pred|pred T T pred?",
     run_set_predicates},
    {"set " OPERATORS " =and|or|xor? ftz? " SET_TYPES " " COMPARED_TYPES, "=T U U pred?", run_set},
    {"selp " REGISTER_TYPES, "=T T T pred", run_select},
    {"slct " REGISTER_TYPES " s32", "=T T T U", run_select_by_integer},
    {"slct ftz? " REGISTER_TYPES " f32", "=T T T U", run_select_by_float},
    {0},
};
