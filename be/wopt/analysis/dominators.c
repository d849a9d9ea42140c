// The dominator tree, and the order of blocks.
//
// Dominators are found by Lengauer and Tarjan's method, with path compression. An iteration would
// be shorter, but is quadratic on a ladder: two long rows of blocks with many edges from one to the
// other. Then blocks are ordered as a preorder walk of the tree, with siblings in reverse
// postorder, so that each subtree is a run of indexes and a dominance test is two compares.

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

// A block in the tree of the depth-first search. Vertices are numbered in its preorder.
typedef struct {
    Block *block;
    uint32_t parent, semidominator, dominator;
    uint32_t ancestor, best; // In the forest of those done: a shortcut, and the least on the way.
    uint32_t bucket, next;   // The list of those whose semidominator it is. 0 ends it.
} Vertex;

// Leaves each block's vertex number in its index, and returns the blocks in reverse postorder.
static Blocks search(SsaFunction *function, Vertex *vertices) {
    uint32_t capacity = function->blocks.count, first = capacity, depth = 0, count = 1;
    Block **order = NEW_ARRAY(function->scratch, Block *, capacity);
    FOR_EACH_BLOCK(block, function->blocks)
        block->index = UNSEEN;
    // The search's stack grows from the array's start, and finished blocks from its end.
    order[depth++] = vertices[0].block = function->blocks.items[0];
    order[0]->index = 0;
    while (depth) {
        Block *next = unseen_successor(order[depth - 1]);
        if (!next) {
            order[--first] = order[--depth];
            continue;
        }
        uint32_t parent = order[depth - 1]->index;
        vertices[count] = (Vertex){next, parent, count, .ancestor = parent, .best = count};
        next->index = count++;
        order[depth++] = next;
    }
    return (Blocks){.items = order + first, .count = capacity - first};
}

// The vertex with the least semidominator on the way up from `start`, among those numbered above
// `last_undone`. Shortens that way for the next time. `path` has room for every vertex.
static uint32_t least_above(Vertex *vertices, uint32_t *path, uint32_t start,
                            uint32_t last_undone) {
    if (start <= last_undone)
        return start;
    uint32_t length = 0;
    for (uint32_t at = start; vertices[at].ancestor > last_undone; at = vertices[at].ancestor)
        path[length++] = at;
    while (length) {
        Vertex *vertex = &vertices[path[--length]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->best].semidominator < vertices[vertex->best].semidominator)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void find_dominators(Arena *scratch, Vertex *vertices, uint32_t count) {
    uint32_t *path = NEW_ARRAY(scratch, uint32_t, count);
    for (uint32_t number = count - 1; number > 0; number--) {
        Vertex *vertex = &vertices[number], *parent = &vertices[vertex->parent];
        FOR_EACH(predecessor, vertex->block->predecessors) {
            uint32_t least = least_above(vertices, path, (*predecessor)->index, number);
            vertex->semidominator = MIN(vertex->semidominator, vertices[least].semidominator);
        }
        vertex->next = vertices[vertex->semidominator].bucket;
        vertices[vertex->semidominator].bucket = number;
        // Each of these is dominated by the parent, or else by whatever dominates `least`.
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next) {
            uint32_t least = least_above(vertices, path, parent->bucket, number - 1);
            bool is_by_parent = vertices[least].semidominator == vertex->parent;
            vertices[parent->bucket].dominator = is_by_parent ? vertex->parent : least;
        }
    }
    vertices[0].block->dominator = NULL;
    for (Vertex *vertex = vertices + 1; vertex < vertices + count; vertex++) {
        if (vertex->dominator != vertex->semidominator)
            vertex->dominator = vertices[vertex->dominator].dominator;
        vertex->block->dominator = vertices[vertex->dominator].block;
    }
}

static void number_in_preorder(SsaFunction *function, Blocks order) {
    uint32_t *descendants = NEW_ARRAY(function->scratch, uint32_t, order.count);
    for (uint32_t index = 0; index < order.count; index++)
        order.items[index]->index = index;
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
    Vertex *vertices = NEW_ARRAY(function->scratch, Vertex, function->blocks.count);
    Blocks order = search(function, vertices);
    FOR_EACH_BLOCK(block, function->blocks)
        if (block->index == UNSEEN && !block->is_removed)
            remove_block(function, block);
    find_dominators(function->scratch, vertices, order.count);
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
