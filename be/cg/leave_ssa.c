// Replaces PHIs, and the ties of asm operands, by as few copies as it can.
//
// TNs that a PHI or a tie joins get live ranges in the text. Those of the deepest loops first, two
// such TNs become one register if their ranges do not overlap. What is left is a parallel copy on
// an edge, or before an asm. It goes before the branch if the other path cannot notice, and else
// in a new BB. A function too large for liveness keeps all its copies.
#include "be/cg/passes.h"

#include "be/cg/analysis/loops.h"
#include "common/support/bitset.h"
#include "common/support/trace.h"

#include <stdlib.h>
#include <string.h>

// Joining costs a web's length, so a web that is split into more ranges than this stops growing.
enum { RANGE_LIMIT = 2000 };

// The moments of one OP.
enum { TIES_READ, EARLY_WRITE, READ, WRITE, MOMENTS };

typedef struct {
    uint32_t start, end; // A value read at one moment ends at the next.
} Range;

// TNs that share a register.
typedef struct Web {
    struct Web *leader;
    TN *tn;
    VECTOR(Range) ranges; // In order.
} Web;

typedef struct {
    TN *to, *from;
    uint32_t weight, order;
} Copy;

typedef VECTOR(Copy) Copies;

typedef struct {
    CgFunction *cg;
    Arena *scratch;
    uint32_t ranged_bb_count; // The BBs that live ranges cover.
    BitSet has_copies;        // By BB.
    Web **webs;               // By TN; null for one that nothing joins.
    uint32_t *starts;         // By BB: its first moment.
    uint32_t *reader_counts;  // By TN, while a parallel copy is ordered.
    Copy **writers;           // Likewise.
    bool has_webs;
} Leaver;

static int tie_of(const OP *op, uint32_t operand) {
    if (op->opcode != TOP_INTRINSIC)
        return NOT_TIED;
    uint32_t first_tied = op->operand_count - op->intrinsic->tied_results.count;
    return operand < first_tied ? NOT_TIED
                                : (int)op->intrinsic->tied_results.items[operand - first_tied];
}

static Web *web_of(const Leaver *leaver, const TN *tn) {
    Web *web = tn && is_register(tn) ? leaver->webs[tn->id] : NULL;
    while (web && web->leader != web)
        web = web->leader = web->leader->leader;
    return web;
}

static void start_web(Leaver *leaver, TN *tn) {
    if (leaver->webs[tn->id])
        return;
    Web *web = leaver->webs[tn->id] = NEW(leaver->scratch, Web);
    *web = (Web){.leader = web, .tn = tn};
    leaver->has_webs = true;
}

static Copies find_wanted_joins(Leaver *leaver) {
    Copies joins = {0};
    FOR_EACH_BB(bb, leaver->cg)
        FOR_EACH_OP(op, bb)
            for (uint32_t index = 0; index < op->operand_count; index++) {
                int result = op->opcode == TOP_PHI ? 0 : tie_of(op, index);
                if (result == NOT_TIED)
                    continue;
                start_web(leaver, op->results[result]);
                if (!is_register(op->operands[index]))
                    continue;
                start_web(leaver, op->operands[index]);
                const BB *from = op->opcode == TOP_PHI ? bb->predecessors.items[index] : bb;
                PUSH(leaver->scratch, joins,
                     (Copy){op->results[result], op->operands[index],
                            MIN(loop_depth(from), loop_depth(bb)), joins.count});
            }
    return joins;
}

// Ranges arrive in the order of the text, and a TN's last one grows until the TN is dead.
static void cover(Leaver *leaver, const TN *tn, uint32_t start, uint32_t end) {
    Web *web = web_of(leaver, tn);
    if (!web)
        return;
    if (web->ranges.count && LAST(web->ranges).end >= start)
        LAST(web->ranges).end = MAX(LAST(web->ranges).end, end);
    else
        PUSH(leaver->scratch, web->ranges, (Range){start, end});
}

static void extend(Leaver *leaver, const TN *tn, uint32_t end) {
    Web *web = web_of(leaver, tn);
    if (web)
        LAST(web->ranges).end = MAX(LAST(web->ranges).end, end);
}

// Several instructions may write a result before they have read every operand. A tied result is
// written even before they start.
static bool writes_early(const OP *op) {
    return op->opcode == TOP_INTRINSIC &&
           (op->intrinsic->tied_results.count || op->intrinsic->behaviour.instruction_count > 1);
}

static void find_ranges(Leaver *leaver, BB *bb) {
    uint32_t start = leaver->starts[bb->id] = MOMENTS * bb->first->order;
    FOR_EACH(tn, bb->live_in)
        cover(leaver, *tn, start, start + 1);
    FOR_EACH_OP(op, bb) {
        uint32_t now = MOMENTS * op->order;
        if (op->opcode == TOP_PHI) {
            cover(leaver, op->results[0], start, start + 1);
            continue;
        }
        for (uint32_t index = 0; index < op->operand_count; index++)
            extend(leaver, op->operands[index],
                   now + 1 + (tie_of(op, index) == NOT_TIED ? READ : TIES_READ));
        extend(leaver, op->guard, now + 1 + READ);
        uint32_t written = now + (writes_early(op) ? EARLY_WRITE : WRITE);
        for (uint32_t index = 0; index < op->result_count; index++)
            cover(leaver, op->results[index], written, now + MOMENTS);
    }
    FOR_EACH(tn, bb->live_out)
        extend(leaver, *tn, MOMENTS * (bb->last->order + 1));
}

static bool is_live_during(const Web *web, Range range) {
    uint32_t low = 0, high = web->ranges.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (web->ranges.items[middle].end <= range.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < web->ranges.count && web->ranges.items[low].start < range.end;
}

static bool interfere(const Web *large, const Web *small) {
    FOR_EACH(range, small->ranges)
        if (is_live_during(large, *range))
            return true;
    return false;
}

// Merges from the end, in place.
static void absorb(Leaver *leaver, Web *large, Web *small) {
    uint32_t left = large->ranges.count, right = small->ranges.count;
    RESERVE(leaver->scratch, large->ranges, left + right);
    large->ranges.count = left + right;
    Range *ranges = large->ranges.items;
    while (right) {
        bool takes_left = left && ranges[left - 1].start > small->ranges.items[right - 1].start;
        Range range = takes_left ? ranges[--left] : small->ranges.items[--right];
        ranges[left + right] = range;
    }
    small->leader = large;
}

static int compare_joins(const void *first, const void *second) {
    const Copy *a = first, *b = second;
    return a->weight != b->weight ? (int)(b->weight - a->weight) : (int)(a->order - b->order);
}

static void join_webs(Leaver *leaver, Copies joins) {
    if (joins.count)
        qsort(joins.items, joins.count, sizeof(Copy), compare_joins);
    FOR_EACH(join, joins) {
        Web *large = web_of(leaver, join->to), *small = web_of(leaver, join->from);
        if (large->ranges.count < small->ranges.count)
            SWAP(large, small);
        if (large == small)
            continue;
        if (large->ranges.count < RANGE_LIMIT && !interfere(large, small))
            absorb(leaver, large, small);
        else
            TRACE("TN%u and TN%u need a copy: both are live at once", join->to->id, join->from->id);
    }
}

static TN *register_of(const Leaver *leaver, TN *tn) {
    const Web *web = web_of(leaver, tn);
    return web ? web->tn : tn;
}

static void rename_registers(Leaver *leaver) {
    FOR_EACH_BB(bb, leaver->cg)
        FOR_EACH_OP(op, bb) {
            for (uint32_t index = 0; index < op->result_count; index++)
                op->results[index] = register_of(leaver, op->results[index]);
            for (uint32_t index = 0; index < op->operand_count; index++)
                set_operand(op, index, register_of(leaver, op->operands[index]));
            set_guard(op, register_of(leaver, op->guard), op->flags & OP_GUARD_NEGATED);
        }
}

// Makes the copy, and then each that was waiting only for its source to be read.
static void emit_copy_chain(Leaver *leaver, Cursor *at, Copy *copy) {
    while (copy && copy->to && !leaver->reader_counts[copy->to->id]) {
        TN *from = copy->from;
        emit_copy(at, copy->to, from);
        leaver->writers[copy->to->id] = NULL;
        copy->to = NULL;
        if (!is_register(from))
            return;
        leaver->reader_counts[from->id]--;
        copy = leaver->writers[from->id];
    }
}

// Each copy reads the register that the next one writes, and the last reads the first's.
static void emit_copy_cycle(Leaver *leaver, Cursor *at, Copy *copy) {
    TN *first = copy->to;
    TN *saved = emit_copy(at, new_register(leaver->cg, first->class), first)->results[0];
    while (copy) {
        TN *from = copy->from;
        emit_copy(at, copy->to, from == first ? saved : from);
        leaver->writers[copy->to->id] = NULL;
        leaver->reader_counts[from->id] = 0;
        copy->to = NULL;
        copy = leaver->writers[from->id];
    }
}

static void emit_parallel_copy(Leaver *leaver, Cursor at, Copies copies) {
    FOR_EACH(copy, copies) {
        leaver->writers[copy->to->id] = copy;
        if (is_register(copy->from))
            leaver->reader_counts[copy->from->id]++;
    }
    FOR_EACH(copy, copies)
        emit_copy_chain(leaver, &at, copy);
    FOR_EACH(copy, copies)
        if (copy->to)
            emit_copy_cycle(leaver, &at, copy);
}

static void want_copy(Leaver *leaver, Copies *copies, TN *to, TN *from) {
    if (to != from && from->kind != TN_UNDEFINED)
        PUSH(leaver->scratch, *copies, (Copy){.to = to, .from = from});
}

static void copy_tied_operands(Leaver *leaver, OP *op) {
    Copies copies = {0};
    for (uint32_t index = 0; index < op->operand_count; index++) {
        if (tie_of(op, index) == NOT_TIED)
            continue;
        TN *result = op->results[tie_of(op, index)];
        want_copy(leaver, &copies, result, op->operands[index]);
        set_operand(op, index, result);
    }
    emit_parallel_copy(leaver, cursor_before(leaver->cg, op), copies);
}

// Whether a register that the copies write matters to the branch, or on its way to `other`.
static bool would_disturb(const Leaver *leaver, Copies copies, const BB *from, const BB *other) {
    if (other->id >= leaver->ranged_bb_count)
        return true;
    uint32_t start = leaver->starts[other->id], end = MOMENTS * (from->last->order + 1);
    // The other edge's PHIs read their operands at the end of `from`.
    bool has_phis = other->first->opcode == TOP_PHI;
    FOR_EACH(copy, copies) {
        const Web *web = web_of(leaver, copy->to);
        if (copy->to == from->last->operands[0] || is_live_during(web, (Range){start, start + 1}) ||
            (has_phis && is_live_during(web, (Range){end - 1, end})))
            return true;
    }
    return false;
}

static BB *split_edge(CgFunction *cg, BB *to, uint32_t edge) {
    BB *from = to->predecessors.items[edge], *middle = new_bb(cg);
    place_bb(cg, middle, from);
    Cursor at = {cg, middle, NULL, from->last->position};
    add_op(&at, TOP_JUMP, PTX_NONE, 0, 0);
    middle->successors[middle->successor_count++] = to;
    PUSH(cg->arena, middle->predecessors, from);
    from->successors[from->successors[1] == to] = to->predecessors.items[edge] = middle;
    return middle;
}

static void copy_on_edge(Leaver *leaver, BB *to, uint32_t edge) {
    BB *from = to->predecessors.items[edge];
    Copies copies = {0};
    for (OP *phi = to->first; phi->opcode == TOP_PHI; phi = phi->next)
        want_copy(leaver, &copies, phi->results[0], phi->operands[edge]);
    // Only one edge's copies can go before a branch.
    if (copies.count && from->successor_count == 2 &&
        (loop_depth(to) < loop_depth(from) || !bitset_add(leaver->has_copies, from->id) ||
         would_disturb(leaver, copies, from, from->successors[from->successors[0] == to])))
        from = split_edge(leaver->cg, to, edge);
    emit_parallel_copy(leaver, cursor_before(leaver->cg, from->last), copies);
}

bool leave_ssa(Compilation *compilation) {
    CgFunction *cg = compilation->cg;
    Arena *scratch = &compilation->scratch;
    Leaver leaver = {
        .cg = cg,
        .scratch = scratch,
        .has_copies = bitset_new(scratch, cg->bb_count),
        .webs = NEW_ARRAY(scratch, Web *, cg->tns.count),
        .starts = NEW_ARRAY(scratch, uint32_t, cg->bb_count),
        .reader_counts = NEW_ARRAY(scratch, uint32_t, cg->tns.count),
        .writers = NEW_ARRAY(scratch, Copy *, cg->tns.count),
    };
    need_loop_tree(cg, scratch);
    Copies joins = find_wanted_joins(&leaver);
    if (leaver.has_webs && compute_liveness(cg, scratch)) {
        number_ops(cg);
        FOR_EACH_BB(bb, cg)
            find_ranges(&leaver, bb);
        join_webs(&leaver, joins);
        rename_registers(&leaver);
        leaver.ranged_bb_count = cg->bb_count;
    }
    cg->has_left_ssa = true;
    cg->knows_loops = false;
    FOR_EACH_BB(bb, cg)
        for (uint32_t edge = 0; edge < bb->predecessors.count; edge++)
            copy_on_edge(&leaver, bb, edge);
    FOR_EACH_BB(bb, cg)
        FOR_EACH_OP(op, bb) {
            if (op->opcode == TOP_PHI)
                remove_op(op);
            else if (op->opcode == TOP_INTRINSIC)
                copy_tied_operands(&leaver, op);
        }
    return true;
}
