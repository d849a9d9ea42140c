// The dominator tree, and the order of blocks.
//
// Blocks are put in reverse postorder, and dominators found by Cooper, Harvey and Kennedy's
// iteration. Then blocks are reordered as a preorder walk of that tree, with siblings left in
// reverse postorder, so that each subtree is a run of indexes and a dominance test is two compares.

#include "be/wopt/ssa/ssa.h"

#define UNSEEN UINT32_MAX

// The successor that is searched first comes last in the order, so take the source's later one.
static Block *unseen_successor(const Block *block) {
    Block *best = NULL;
    for (uint32_t index = 0; index < block->successor_count; index++) {
        Block *successor = block->successors[index];
        if (successor->index == UNSEEN && (!best || successor->source_order >= best->source_order))
            best = successor;
    }
    return best;
}

static Blocks reverse_postorder(SsaFunction *function) {
    uint32_t capacity = function->blocks.count, first = capacity, depth = 0;
    Block **order = NEW_ARRAY(function->scratch, Block *, capacity);
    FOR_EACH_BLOCK(block, function->blocks)
        block->index = UNSEEN;
    // The search's stack grows from the array's start, and finished blocks from its end.
    order[depth++] = function->blocks.items[0];
    order[0]->index = 0;
    while (depth) {
        Block *next = unseen_successor(order[depth - 1]);
        if (next)
            (order[depth++] = next)->index = 0;
        else
            order[--first] = order[--depth];
    }
    return (Blocks){.items = order + first, .count = capacity - first};
}

// The blocks that have been climbed past for one join. All lie below its candidate, so a join of
// many early exits climbs the tree only once.
typedef struct {
    uint32_t *stamps, stamp; // By index.
} Climb;

static Block *intersect(Climb *climb, Block *candidate, Block *other) {
    while (candidate != other && climb->stamps[other->index] != climb->stamp) {
        Block **lower = candidate->index > other->index ? &candidate : &other;
        climb->stamps[(*lower)->index] = climb->stamp;
        *lower = (*lower)->dominator;
    }
    return candidate;
}

static void find_dominators(Arena *scratch, Blocks order) {
    Climb climb = {.stamps = NEW_ARRAY(scratch, uint32_t, order.count)};
    for (uint32_t index = 0; index < order.count; index++) {
        order.items[index]->index = index;
        order.items[index]->dominator = NULL;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = 1; index < order.count; index++) {
            Block *block = order.items[index], *dominator = NULL;
            climb.stamp++;
            FOR_EACH(predecessor, block->predecessors)
                if ((*predecessor)->dominator || (*predecessor)->index == 0)
                    dominator =
                        dominator ? intersect(&climb, dominator, *predecessor) : *predecessor;
            changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

static void number_in_preorder(SsaFunction *function, Blocks order) {
    uint32_t *descendants = NEW_ARRAY(function->scratch, uint32_t, order.count);
    for (uint32_t index = order.count - 1; index > 0; index--)
        descendants[order.items[index]->dominator->index] += descendants[index] + 1;
    // `last_dominated` grows as a block's children take their runs of indexes.
    function->blocks.count = order.count;
    order.items[0]->last_dominated = 0;
    for (uint32_t index = 1; index < order.count; index++) {
        Block *block = order.items[index];
        block->index = block->last_dominated = block->dominator->last_dominated + 1;
        block->dominator->last_dominated += descendants[index] + 1;
        function->blocks.items[block->index] = block;
    }
}

void need_dominators(SsaFunction *function) {
    if (function->has_dominators)
        return;
    Blocks order = reverse_postorder(function);
    FOR_EACH_BLOCK(block, function->blocks)
        if (block->index == UNSEEN && !block->is_removed)
            remove_block(function, block);
    find_dominators(function->scratch, order);
    number_in_preorder(function, order);
    function->has_dominators = true;
}

Block *common_dominator(Block *a, const Block *b) {
    while (!dominates(a, b))
        a = a->dominator;
    return a;
}

bool is_loop_header(const Block *block) {
    FOR_EACH_BLOCK(predecessor, block->predecessors)
        if (is_back_edge(predecessor, block))
            return true;
    return false;
}
