// Lets local variables that are never in use at the same time share their memory.
//
// A value that is computed from a variable's address belongs to that variable, and an access
// through it is a use. A variable whose address goes anywhere else keeps its own memory. Any other
// is in use from its first access in the text to its last, and through every loop that this
// touches. In order of their starts, variables take the first place that is free again.
//
// It runs after all passes that move accesses, since distinct objects may now overlap.
#include "be/cg/passes.h"

#include "common/support/trace.h"

#include <stdlib.h>
#include <string.h>

enum { ROUND_LIMIT = 8, VARIABLE_LIMIT = 500 };

typedef struct {
    uint32_t start, end;
} Span;

typedef struct {
    FrameVariable *variable;
    Span span;
    const BB *bb; // That of its first access.
    bool escapes, is_read;
    // Unless it is set at fixed places and then read, all in one BB.
    bool may_outlive_trip;
} Tenant;

typedef struct {
    CgFunction *cg;
    Tenant **owners; // By TN.
} Survey;

static Tenant *owner_of(const Survey *survey, const TN *tn) {
    return is_register(tn) || tn->kind == TN_SYMBOL ? survey->owners[tn->id] : NULL;
}

// Returns whether a result has gained an owner.
static bool pass_on_owner(Survey *survey, const OP *op) {
    Tenant *owner = NULL;
    for (uint32_t index = 0; index < op->operand_count; index++) {
        Tenant *other = owner_of(survey, op->operands[index]);
        if (owner && other && other != owner)
            owner->escapes = other->escapes = true;
        owner = owner ? owner : other;
    }
    bool changed = false;
    for (uint32_t index = 0; owner && op->opcode != TOP_COMPARE && index < op->result_count;
         index++) {
        Tenant **result = &survey->owners[op->results[index]->id];
        changed |= !*result;
        *result = *result ? *result : owner;
    }
    return changed;
}

static bool find_owners(Survey *survey) {
    for (int round = 0; round < ROUND_LIMIT; round++) {
        bool changed = false;
        FOR_EACH_BB(bb, survey->cg)
            FOR_EACH_OP(op, bb)
                if (!op_effects(op) && op->opcode != TOP_INTRINSIC)
                    changed |= pass_on_owner(survey, op);
        if (!changed)
            return true;
    }
    return false;
}

static void note_access(Tenant *tenant, const OP *op) {
    if (!tenant->bb) {
        tenant->bb = op->bb;
        tenant->span.start = op->order;
    }
    tenant->span.end = MAX(tenant->span.end, op->order);
    bool is_store = op->opcode == TOP_STORE;
    tenant->may_outlive_trip |=
        op->bb != tenant->bb ||
        (is_store && (tenant->is_read || op->guard || is_register(op->operands[0])));
    tenant->is_read |= !is_store;
}

// The call that a stored argument goes to, if it only reads through it and keeps no copy.
static const OP *reading_call(const OP *store) {
    const OP *call = store->flags & OP_PINNED ? store : NULL;
    while (call && !op_has(call, OPCODE_IS_BARRIER))
        call = call->next;
    return call && call->opcode == TOP_CALL && call->operands[0]->kind == TN_SYMBOL &&
                   strcmp(call->operands[0]->name, "vprintf") == 0
               ? call
               : NULL;
}

static void note_uses(const Survey *survey, const OP *op) {
    if (!op_effects(op) && op->opcode != TOP_INTRINSIC)
        return;
    for (uint32_t index = 0; index < op->operand_count; index++) {
        Tenant *tenant = owner_of(survey, op->operands[index]);
        if (!tenant)
            continue;
        const OP *access = !op_has(op, OPCODE_READS | OPCODE_WRITES) ? NULL
                           : index                                   ? reading_call(op)
                                                                     : op;
        if (access)
            note_access(tenant, access);
        else
            tenant->escapes = true;
    }
}

typedef VECTOR(Span) Spans;

// The stretches of text that backward jumps cover, those that overlap made one. Unlike the loop
// tree, they take in every cycle, even one with several entries.
static Spans find_cycles(const CgFunction *cg, Arena *scratch) {
    Spans loops = {0};
    FOR_EACH_BB(bb, cg)
        for (uint32_t index = 0; index < bb->successor_count; index++) {
            Span loop = {bb->successors[index]->first->order, bb->last->order};
            if (loop.start > loop.end)
                continue;
            for (; loops.count && LAST(loops).end >= loop.start; loops.count--)
                loop.start = MIN(loop.start, LAST(loops).start);
            PUSH(scratch, loops, loop);
        }
    return loops;
}

static void cover_loops(Span *span, Spans loops) {
    FOR_EACH(loop, loops)
        if (loop->start <= span->end && span->start <= loop->end)
            *span = (Span){MIN(span->start, loop->start), MAX(span->end, loop->end)};
}

static int compare_tenants(const void *first, const void *second) {
    const Tenant *a = first, *b = second;
    return a->span.start != b->span.start ? (a->span.start < b->span.start ? -1 : 1)
                                          : (int)(a->variable - b->variable);
}

static void move_in(const CgFunction *cg, Tenant *host, const Tenant *guest) {
    FrameVariable *place = host->variable, *variable = guest->variable;
    const Symbol *symbol = symbol_of(cg->module, cg->function, variable->address->symbol);
    REMARK(REMARK_PASSED, module_place(cg->module, symbol->position),
           "these %llu bytes of local memory are shared with an earlier variable",
           (unsigned long long)variable->size);
    place->size = MAX(place->size, variable->size);
    place->alignment = MAX(place->alignment, variable->alignment);
    variable->address->name = place->address->name;
    variable->size = 0;
    host->span.end = guest->span.end;
}

static bool can_share(const Tenant *tenant) {
    return tenant->bb && !tenant->escapes && tenant->variable->size;
}

bool share_frame(Compilation *compilation) {
    CgFunction *cg = compilation->cg;
    Arena *scratch = &compilation->scratch;
    uint32_t count = cg->frame.count;
    if (count < 2 || count > VARIABLE_LIMIT)
        return false;
    Survey survey = {cg, NEW_ARRAY(scratch, Tenant *, cg->tns.count)};
    Tenant *tenants = NEW_ARRAY(scratch, Tenant, count), *end = tenants + count;
    for (uint32_t index = 0; index < count; index++) {
        tenants[index].variable = &cg->frame.items[index];
        survey.owners[cg->frame.items[index].address->id] = &tenants[index];
    }
    if (!find_owners(&survey))
        return false;
    number_ops(cg);
    FOR_EACH_BB(bb, cg)
        FOR_EACH_OP(op, bb)
            note_uses(&survey, op);
    Spans loops = find_cycles(cg, scratch);
    for (Tenant *tenant = tenants; tenant < end; tenant++)
        if (tenant->may_outlive_trip)
            cover_loops(&tenant->span, loops);

    qsort(tenants, count, sizeof(Tenant), compare_tenants);
    bool changed = false;
    for (Tenant *guest = tenants; guest < end; guest++)
        for (Tenant *host = tenants; host < guest && can_share(guest); host++)
            if (can_share(host) && host->span.end < guest->span.start &&
                transformation_allowed("share local memory")) {
                move_in(cg, host, guest);
                changed = true;
            }
    return changed;
}
