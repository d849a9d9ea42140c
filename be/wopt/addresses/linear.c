#include "be/wopt/addresses/linear.h"

enum { DEPTH_LIMIT = 10, VISIT_LIMIT = 48 };

typedef struct {
    Linear linear;
    const Loop *loop;
    unsigned visits;
} Expansion;

bool is_addition(const Value *value) {
    return value->opcode == SSA_ADD || value->opcode == SSA_STEP ||
           (value->opcode == SSA_OR &&
            !(possible_bits(operand(value, 0)) & possible_bits(operand(value, 1))));
}

bool is_scaling(const Value *value, Widening widening, uint64_t *factor) {
    if (has_constant(value, SSA_MULTIPLY))
        *factor = widened_constant(operand(value, 1), widening);
    else if (has_constant(value, SSA_SHIFT_LEFT) &&
             (uint64_t)constant_of(value) < type_bits(value->type) - 1)
        *factor = (uint64_t)1 << constant_of(value);
    else
        return false;
    return true;
}

bool widening_distributes(const Value *value, Widening widening) {
    if (widening == AS_IS || value->opcode == SSA_OR)
        return true;
    return widening == SIGN_EXTENDED ? never_wraps_signed(value) : never_wraps_unsigned(value);
}

Widening widening_of(const Value *value, Widening widening) {
    return widening == ZERO_EXTENDED && is_nonnegative(value) ? SIGN_EXTENDED : widening;
}

void add_term(Linear *linear, Term term) {
    if (term.factor && term.factor->id < term.value->id)
        SWAP(term.value, term.factor);
    Term *slot = linear->terms, *end = slot + linear->count;
    while (slot < end && (slot->value != term.value || slot->factor != term.factor ||
                          slot->widening != term.widening))
        slot++;
    term.coefficient = sign_extend(term.coefficient + (slot < end ? slot->coefficient : 0),
                                   type_bits(linear->type));
    if (!term.coefficient) {
        if (slot < end)
            *slot = linear->terms[--linear->count];
    } else if (slot == linear->terms + TERM_LIMIT) {
        linear->is_too_long = true;
    } else {
        *slot = term;
        linear->count += slot == end;
    }
}

static bool stays_whole(const Expansion *expansion, const Value *value) {
    return expansion->loop && is_invariant(expansion->loop, value);
}

static Value *without_addend(const Expansion *expansion, Value *value, Widening widening,
                             uint64_t *addend) {
    bool has_addend = has_constant(value, SSA_ADD) && widening_distributes(value, widening) &&
                      !stays_whole(expansion, value);
    *addend = has_addend ? widened_constant(operand(value, 1), widening) : 0;
    return has_addend ? operand(value, 0) : value;
}

static void expand(Expansion *expansion, Value *value, Widening widening, uint64_t coefficient,
                   unsigned depth);

// (a + i) * (b + j), for constants i and j.
static void expand_product(Expansion *expansion, const Value *product, Widening widening,
                           uint64_t coefficient) {
    uint64_t i, j;
    Value *a = without_addend(expansion, operand(product, 0), widening, &i);
    Value *b = without_addend(expansion, operand(product, 1), widening, &j);
    add_term(&expansion->linear, (Term){a, b, widening, coefficient});
    expand(expansion, a, widening, coefficient * j, 0);
    expand(expansion, b, widening, coefficient * i, 0);
    expansion->linear.constant += coefficient * i * j;
}

static bool can_expand(const Value *value, Widening widening) {
    uint64_t factor;
    bool is_arithmetic = is_addition(value) || value->opcode == SSA_SUBTRACT ||
                         value->opcode == SSA_MULTIPLY || is_scaling(value, widening, &factor);
    return is_extension(value) || (is_arithmetic && widening_distributes(value, widening));
}

static void expand(Expansion *expansion, Value *value, Widening widening, uint64_t coefficient,
                   unsigned depth) {
    uint64_t factor;
    widening = widening_of(value, widening);
    if (is_constant(value)) {
        expansion->linear.constant += coefficient * widened_constant(value, widening);
    } else if (!depth || ++expansion->visits > VISIT_LIMIT || stays_whole(expansion, value) ||
               !can_expand(value, widening)) {
        add_term(&expansion->linear, (Term){value, NULL, widening, coefficient});
    } else if (is_extension(value)) {
        expand(expansion, operand(value, 0), widening_by(value), coefficient, depth - 1);
    } else if (is_scaling(value, widening, &factor)) {
        expand(expansion, operand(value, 0), widening, coefficient * factor, depth - 1);
    } else if (value->opcode == SSA_MULTIPLY) {
        expand_product(expansion, value, widening, coefficient);
    } else {
        expand(expansion, operand(value, 0), widening, coefficient, depth - 1);
        expand(expansion, operand(value, 1), widening,
               value->opcode == SSA_SUBTRACT ? -coefficient : coefficient, depth - 1);
    }
}

Linear linear_form(Value *value, const Loop *loop) {
    Expansion expansion = {.linear.type = value->type, .loop = loop};
    expand(&expansion, value, AS_IS, 1, DEPTH_LIMIT);
    return expansion.linear;
}

Linear linear_difference(const Linear *a, const Linear *b) {
    Linear difference = *a;
    difference.is_too_long |= b->is_too_long || a->type != b->type;
    difference.constant = sign_extend(a->constant - b->constant, type_bits(a->type));
    for (unsigned index = 0; index < b->count; index++) {
        Term term = b->terms[index];
        term.coefficient = -term.coefficient;
        add_term(&difference, term);
    }
    return difference;
}

uint64_t hash_terms(const Linear *linear) {
    uint64_t hash = linear->type;
    for (const Term *term = linear->terms; term < linear->terms + linear->count; term++)
        hash += hash_mix(hash_mix(term->widening,
                                  pair_key(term->value->id, term->factor ? term->factor->id : 0)),
                         term->coefficient);
    return hash;
}

Value *build_widened(Builder *builder, ValueType type, Value *value, Widening widening) {
    return build_resize(builder, type, value, widening == SIGN_EXTENDED);
}

Value *build_term(Builder *builder, ValueType type, Term term) {
    Value *value = build_widened(builder, type, term.value, term.widening);
    if (term.factor)
        value = build_binary(builder, SSA_MULTIPLY, value,
                             build_widened(builder, type, term.factor, term.widening));
    return build_with_constant(builder, SSA_MULTIPLY, value, (int64_t)term.coefficient);
}

void rebase_access(Builder *builder, Value *access, Value *base, int64_t offset) {
    if (is_access(access) && is_cheap_offset(offset) && is_cheap_offset(access->immediate + offset))
        access->immediate += offset;
    else
        base = build_with_constant(builder, SSA_STEP, base, offset);
    change_operand(access, 0, base);
}

static unsigned cost_within(const Value *value, const Loop *loop, unsigned depth) {
    if (!has_trait(value, PURE) || (loop && is_invariant(loop, value)))
        return 0;
    uint64_t factor;
    unsigned cost = is_scaling(value, AS_IS, &factor) ? 0 : value_cost(value);
    for (uint32_t index = 0; index < value->operand_count && depth; index++)
        if (has_one_use(operand(value, index)))
            cost += cost_within(operand(value, index), loop, depth - 1);
    return cost;
}

unsigned own_cost(const Value *address, const Loop *loop) {
    return cost_within(address, loop, DEPTH_LIMIT);
}
