// Phi placement, by the method of Cytron, Ferrante, Rosen, Wegman and Zadeck.
//
// A node's dominance frontier is the joins where its dominance ends. A variable gets a phi in the
// frontier of each node that sets it, and a phi sets it too.
//
//     A: x = 1             A dominates all three, so its frontier is empty.
//        if (c) B: x = 2   B's frontier is C,
//     C: use(x)            which gets x = phi(1, 2).
//
// A variable with a short life gets phis only where it is live (pruned SSA), or each of a long row
// would get one in every later join.
#include "be/graph/phi_placement.h"

enum { SHORT_LIFE = 128 };   // In edges.
enum { USUAL_FRONTIER = 8 }; // In nodes. Few functions have larger ones on average.

// Each holds for the current variable if it equals the placer's mark.
typedef struct {
    uint32_t is_set, is_live, has_phi;
} NodeMarks;

struct PhiPlacer {
    const FlowGraph *graph;
    NodeNumbers *frontiers; // By node. Null while they are too large to be worth making.
    NodeMarks *marks;       // By node.
    uint32_t mark;
    NodeNumbers joins;
};

// Returns null if they hold more than `limit` nodes in all. A ladder's are quadratic.
static NodeNumbers *dominance_frontiers(const FlowGraph *graph, uint64_t limit) {
    NodeNumbers *frontiers = NEW_ARRAY(graph->arena, NodeNumbers, graph->count);
    for (uint32_t number = 0; number < graph->count; number++) {
        const FlowNode *join = &graph->nodes[number];
        for (uint32_t index = 0; index < join->predecessor_count; index++)
            for (uint32_t at = join->predecessors[index]; at != join->dominator;
                 at = graph->nodes[at].dominator) {
                if (frontiers[at].count && LAST(frontiers[at]) == number)
                    break;
                if (!limit--)
                    return NULL;
                PUSH(graph->arena, frontiers[at], number);
            }
    }
    return frontiers;
}

PhiPlacer *new_phi_placer(const FlowGraph *graph) {
    PhiPlacer *placer = NEW(graph->arena, PhiPlacer);
    placer->graph = graph;
    placer->frontiers = dominance_frontiers(graph, (uint64_t)USUAL_FRONTIER * graph->count);
    placer->marks = NEW_ARRAY(graph->arena, NodeMarks, graph->count);
    return placer;
}

// Marks the nodes that the variable is live into. Returns false if there are too many, and
// otherwise leaves them all among its readers.
static bool mark_short_life(PhiPlacer *placer, Mentions *mentions) {
    FOR_EACH(setter, mentions->setters)
        placer->marks[*setter].is_set = placer->mark;
    FOR_EACH(reader, mentions->readers)
        placer->marks[*reader].is_live = placer->mark;
    uint32_t steps = 0;
    for (uint32_t next = 0; next < mentions->readers.count; next++) {
        const FlowNode *node = &placer->graph->nodes[mentions->readers.items[next]];
        for (uint32_t index = 0; index < node->predecessor_count; index++) {
            NodeMarks *before = &placer->marks[node->predecessors[index]];
            if (++steps > SHORT_LIFE)
                return false;
            if (before->is_set == placer->mark || before->is_live == placer->mark)
                continue;
            before->is_live = placer->mark;
            PUSH(placer->graph->arena, mentions->readers, node->predecessors[index]);
        }
    }
    return true;
}

static void place_in_frontiers(PhiPlacer *placer, Mentions *mentions, bool knows_life) {
    for (uint32_t next = 0; next < mentions->setters.count; next++) {
        NodeNumbers frontier = placer->frontiers[mentions->setters.items[next]];
        FOR_EACH(join, frontier) {
            NodeMarks *marks = &placer->marks[*join];
            if (marks->has_phi == placer->mark || (knows_life && marks->is_live != placer->mark))
                continue;
            marks->has_phi = placer->mark;
            PUSH(placer->graph->arena, placer->joins, *join);
            PUSH(placer->graph->arena, mentions->setters, *join);
        }
    }
}

NodeNumbers place_phis(PhiPlacer *placer, Mentions *mentions) {
    placer->mark++;
    placer->joins.count = 0;
    bool knows_life = mark_short_life(placer, mentions);
    if (!placer->frontiers && !knows_life)
        placer->frontiers = dominance_frontiers(placer->graph, UINT64_MAX);
    if (placer->frontiers) {
        place_in_frontiers(placer, mentions, knows_life);
        return placer->joins;
    }
    // Every join of its life gets one, though some may join a value only with itself.
    FOR_EACH(live, mentions->readers)
        if (placer->graph->nodes[*live].predecessor_count > 1)
            PUSH(placer->graph->arena, placer->joins, *live);
    return placer->joins;
}
