// mov, which also packs and unpacks, and cvt between integers.
#include "be/sass/select/selector.h"

static ScalarType element_type(Selector *selector, ScalarType whole, unsigned lanes) {
    if ((lanes != 2 && lanes != 4) || whole.bytes < lanes)
        refuse(selector, "it cannot have a vector of %u elements", lanes);
    return type_named(arena_format(selector->scratch, "b%u", 8 * whole.bytes / lanes));
}

static Operand pack(Selector *selector, const PtxOperand *vector, ScalarType whole) {
    unsigned lanes = vector->parts.count;
    return read_packed(selector, vector, lanes, element_type(selector, whole, lanes), EXACT);
}

static void unpack(Selector *selector, const PtxOperand *vector, ScalarType whole, Operand words) {
    ScalarType type = element_type(selector, whole, vector->parts.count);
    for (unsigned lane = 0, bytes; lane < vector->parts.count; lane++) {
        Operand result = result_scalar(selector, vector->parts.items[lane], type, EXACT, &bytes);
        unsigned byte = lane * type.bytes;
        for (unsigned index = 0; index < result.count; index++) {
            Operand word = word_of(words, byte / 4 + index);
            copy_words(selector, word_of(result, index),
                       byte % 4 ? extract(selector, word, byte % 4, type) : word);
        }
    }
}

// All the sources are read before any result is written, as they may be the same registers.
static void move_vector(Selector *selector, ScalarType type, unsigned lanes) {
    const PtxOperand *const *results = vector_elements(selector, operand_at(selector, 0), lanes);
    const PtxOperand *const *sources = vector_elements(selector, operand_at(selector, 1), lanes);
    Operand values[4];
    for (unsigned lane = 0; lane < lanes; lane++) {
        Operand source = read_scalar(selector, sources[lane], type, EXACT);
        values[lane] = new_operand(selector->function, source.kind, source.count);
        copy_words(selector, values[lane], source);
    }
    for (unsigned lane = 0, bytes; lane < lanes; lane++)
        copy_words(selector, result_scalar(selector, results[lane], type, EXACT, &bytes),
                   values[lane]);
}

void select_move(Selector *selector) {
    ScalarType type = statement_type(selector, 0);
    const PtxOperand *result = operand_at(selector, 0), *source = operand_at(selector, 1);
    if (selector->statement->ptx.modifiers.count > 1) {
        if (!has_word(selector, "v2") && !has_word(selector, "v4"))
            refuse_instruction(selector);
        move_vector(selector, type, has_word(selector, "v2") ? 2 : 4);
        return;
    }
    unsigned bytes;
    Operand words = source->kind == OPERAND_VECTOR ? pack(selector, source, type)
                                                   : read_scalar(selector, source, type, EXACT);
    if (result->kind == OPERAND_VECTOR)
        unpack(selector, result, type, words);
    else
        copy_words(selector, result_scalar(selector, result, type, EXACT, &bytes), words);
}

static bool is_integer(ScalarType type) {
    return type.bytes && strchr("su", *type.name) && !strchr(type.name, 'x');
}

// Clamps a pair, which holds a number of the source's type, to the result's range.
static Operand saturate(Selector *selector, Operand pair, ScalarType result, ScalarType source) {
    unsigned bits = 8 * result.bytes - result.is_signed;
    const char *type = source.is_signed ? "s64" : "u64";
    uint64_t bounds[] = {MIN(low_mask(bits), low_mask(64 - source.is_signed)),
                         result.is_signed ? ~low_mask(bits) : 0};
    for (unsigned side = 0; side <= source.is_signed; side++) {
        Operand operands[RULE_OPERAND_LIMIT] = {[RULE_SOURCES] = pair,
                                                constant_words(selector, bounds[side], 2)};
        apply_rule(selector, arena_format(selector->scratch, "%s.%s", side ? "max" : "min", type),
                   operands);
        pair = operands[RULE_RESULT];
    }
    return pair;
}

bool select_integer_conversion(Selector *selector) {
    ScalarType to = statement_type(selector, 0), from = statement_type(selector, 1);
    bool saturates = has_word(selector, "sat");
    const PtxStatement *statement = &selector->statement->ptx;
    if (!is_integer(to) || !is_integer(from) || statement->operands.count != 2 ||
        statement->modifiers.count != 2u + saturates)
        return false;
    unsigned bytes;
    Operand result = result_scalar(selector, operand_at(selector, 0), to, OR_WIDER, &bytes);
    Operand value = read_scalar(selector, operand_at(selector, 1), from, OR_WIDER);
    if (from.bytes < to.bytes || saturates) {
        Operand wide =
            new_operand(selector->function, SASS_REGISTER, saturates ? 2 : words_in(to.bytes));
        write_extended(selector, wide, extract(selector, value, 0, from), from.is_signed);
        value = saturates ? saturate(selector, wide, to, from) : wide;
    }
    value.count = (uint8_t)words_in(to.bytes);
    write_extended(selector, result, bytes > to.bytes ? extract(selector, value, 0, to) : value,
                   to.is_signed);
    return true;
}
