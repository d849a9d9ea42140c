#include "be/wopt/analysis/conditions.h"

#include "be/wopt/analysis/facts.h"
#include "be/wopt/ssa/evaluate.h"

enum { DOMINATOR_LIMIT = 24, NESTING_LIMIT = 3 };

static Truth truth_of(Relation possible, Relation wanted) {
    possible &= ANY_ORDER | UNORDERED;
    return !(possible & wanted) ? FAILS : possible & ~wanted ? MAY_HOLD : HOLDS;
}

static bool has_order(Relation relation) {
    return !(relation & LESS) != !(relation & GREATER);
}

// The comparison's relation as seen from `subject`, which must be one of its operands.
static Relation relation_from(const Value *compare, bool outcome, const Value *subject) {
    Relation relation = outcome ? compare->immediate : negated(compare->immediate, subject->type);
    return operand(compare, 0) == subject ? relation : mirrored(relation);
}

// Narrows the range of an integer, given that `integer RELATION other` holds.
static void narrow(Facts *facts, Relation relation, Facts other) {
    if (relation == UNEQUAL) {
        bool is_exact = other.low == other.high && facts->low < facts->high;
        facts->low += is_exact && facts->low == other.low;
        facts->high -= is_exact && facts->high == other.low;
        return;
    }
    if (relation & UNSIGNED && (other.low < 0 || (relation & GREATER && facts->low < 0)))
        return;
    if (relation & UNSIGNED)
        facts->low = MAX(facts->low, 0);
    bool is_strict = !(relation & EQUAL);
    if (!(relation & GREATER) && other.high > INT64_MIN)
        facts->high = MIN(facts->high, other.high - is_strict);
    if (!(relation & LESS) && other.low < INT64_MAX)
        facts->low = MAX(facts->low, other.low + is_strict);
}

static bool is_operand(const Value *value, const Value *subject) {
    return operand(value, 0) == subject || operand(value, 1) == subject;
}

static Truth comparison_implied(const Value *known, bool outcome, const Value *test) {
    const Value *subject = operand(test, 0), *other = operand(test, 1);
    if (!is_operand(known, subject))
        return MAY_HOLD;
    Relation relation = relation_from(known, outcome, subject), wanted = test->immediate;
    const Value *bound = operand(known, operand(known, 0) == subject);
    if (bound == other &&
        (!((relation ^ wanted) & UNSIGNED) || !has_order(relation) || !has_order(wanted)))
        return truth_of(is_float(subject->type)
                            ? relation
                            : relation &
                                  possible_outcomes(subject, other, (relation | wanted) & UNSIGNED),
                        wanted);
    if (is_float(subject->type))
        return MAY_HOLD;
    Value narrowed = {.type = subject->type, .facts = subject->facts};
    narrow(&narrowed.facts, relation, bound->facts);
    if (narrowed.facts.low > narrowed.facts.high)
        return MAY_HOLD;
    return truth_of(possible_outcomes(&narrowed, other, wanted & UNSIGNED), wanted);
}

// Whether both operands of `known` must have the same outcome as it has.
static bool passes_outcome_on(const Value *known, bool outcome) {
    return known->opcode == (outcome ? SSA_AND : SSA_OR);
}

static Truth implied_within(const Value *known, bool outcome, const Value *test, unsigned depth) {
    if (known == test)
        return outcome ? HOLDS : FAILS;
    if (known->opcode == SSA_COMPARE && test->opcode == SSA_COMPARE)
        return comparison_implied(known, outcome, test);
    if (!depth || !passes_outcome_on(known, outcome))
        return MAY_HOLD;
    Truth truth = implied_within(operand(known, 0), outcome, test, depth - 1);
    return truth != MAY_HOLD ? truth : implied_within(operand(known, 1), outcome, test, depth - 1);
}

Truth implied_by(const Value *known, bool outcome, const Value *test) {
    return implied_within(known, outcome, test, NESTING_LIMIT);
}

// The test of the branch that is the only way into the block, or null.
static const Value *entry_test(const Block *block, bool *outcome) {
    const Block *from = only_predecessor(block);
    if (!from || from->successor_count != 2)
        return NULL;
    *outcome = from->successors[0] == block;
    return operand(from->last, 0);
}

Truth truth_in(const Block *block, const Value *test) {
    Truth truth = MAY_HOLD;
    bool outcome;
    for (unsigned step = 0; block && step < DOMINATOR_LIMIT && truth == MAY_HOLD; step++) {
        const Value *known = entry_test(block, &outcome);
        if (known)
            truth = implied_by(known, outcome, test);
        block = block->dominator;
    }
    return truth;
}

static void narrow_by_test(Facts *facts, const Value *value, const Value *known, bool outcome,
                           unsigned depth) {
    if (known->opcode == SSA_COMPARE && is_operand(known, value))
        narrow(facts, relation_from(known, outcome, value),
               operand(known, operand(known, 0) == value)->facts);
    else if (depth && passes_outcome_on(known, outcome))
        for (uint32_t index = 0; index < 2; index++)
            narrow_by_test(facts, value, operand(known, index), outcome, depth - 1);
}

Facts facts_on_edge(Facts facts, const Value *value, const Block *from, const Block *to) {
    Facts narrowed = facts;
    if (from->successor_count == 2 && is_integer(value->type))
        narrow_by_test(&narrowed, value, operand(from->last, 0), from->successors[0] == to,
                       NESTING_LIMIT);
    return narrowed.low <= narrowed.high ? narrowed : facts;
}

Facts facts_in(const Block *block, const Value *value) {
    Facts facts = value->facts;
    bool outcome;
    for (unsigned step = 0; block && step < DOMINATOR_LIMIT; step++, block = block->dominator) {
        const Value *known = entry_test(block, &outcome);
        if (known)
            narrow_by_test(&facts, value, known, outcome, NESTING_LIMIT);
    }
    return facts.low <= facts.high ? facts : value->facts;
}
