// Merges phis of one loop header that are always equal, such as two counters that run in step.
//
// Value numbering cannot, since each waits for the other round the loop. So two phis that start
// alike are assumed equal, and the assumption is checked through all that they depend on.

#include "be/wopt/analysis/loops.h"
#include "be/wopt/passes.h"

enum { ASSUMPTION_LIMIT = 96, CANDIDATE_LIMIT = 8 };

typedef struct {
    const Value *pairs[ASSUMPTION_LIMIT][2];
    unsigned count;
} Assumptions;

static bool assume_equal(Assumptions *assumed, const Value *a, const Value *b) {
    for (unsigned index = 0; index < assumed->count; index++)
        if (assumed->pairs[index][0] == a && assumed->pairs[index][1] == b)
            return true;
    bool are_alike =
        a->block && a->block == b->block && a->opcode == b->opcode && a->type == b->type &&
        a->immediate == b->immediate && (has_trait(a, PURE) || a->opcode == SSA_PHI) &&
        a->no_signed_wrap == b->no_signed_wrap && a->no_unsigned_wrap == b->no_unsigned_wrap;
    if (a == b || !are_alike || assumed->count == ASSUMPTION_LIMIT)
        return a == b;
    assumed->pairs[assumed->count][0] = a;
    assumed->pairs[assumed->count++][1] = b;
    return true;
}

static bool are_congruent(const Value *first, const Value *second) {
    Assumptions assumed = {.count = 0};
    bool holds = assume_equal(&assumed, first, second);
    for (unsigned next = 0; holds && next < assumed.count; next++) {
        const Value *a = assumed.pairs[next][0], *b = assumed.pairs[next][1];
        bool is_crossed = has_trait(a, COMMUTES) &&
                          (operand(a, 0) == operand(b, 1) || operand(a, 1) == operand(b, 0));
        for (uint32_t index = 0; holds && index < a->operand_count; index++)
            holds = assume_equal(&assumed, operand(a, index), operand(b, index ^ is_crossed));
    }
    return holds;
}

static bool merge_in(SsaFunction *function, const Loop *loop) {
    Map by_start = {0};
    bool changed = false;
    FOR_EACH_PHI(phi, loop->header) {
        MapValue *slot = map_at(function->scratch, &by_start, phi_input(phi, loop->preheader)->id);
        Values *alike = slot->pointer =
            slot->pointer ? slot->pointer : NEW(function->scratch, Values);
        Value *twin = NULL;
        for (uint32_t back = 1; !twin && back <= MIN(alike->count, CANDIDATE_LIMIT); back++)
            twin = are_congruent(phi, alike->items[alike->count - back])
                       ? alike->items[alike->count - back]
                       : NULL;
        if (twin && transformation_allowed("merging two phis")) {
            TRACE("v%u always equals v%u", phi->id, twin->id);
            replace_value(phi, twin);
            changed = true;
        } else {
            PUSH(function->scratch, *alike, phi);
        }
    }
    return changed;
}

bool merge_congruent_phis(Compilation *compilation) {
    need_loops(compilation->ssa);
    bool changed = false;
    FOR_EACH_BACKWARD(loop, compilation->ssa->loops)
        changed |= merge_in(compilation->ssa, *loop);
    return changed;
}
