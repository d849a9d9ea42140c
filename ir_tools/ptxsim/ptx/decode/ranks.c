// Ranks a function's instructions so that running the lowest rank first makes diverged lanes meet
// as early as they can, however the text is laid out.
//
// The order is a weak topological one (Bourdoncle): strongly connected components in topological
// order, where a component is its head followed by the same order of the rest. So an arm of a
// branch comes before the join, and all of a loop before its exits.

#include "ir_tools/ptxsim/ptx/decode/code.h"

#include <string.h>

// Loops nested deeper keep an arbitrary order inside, which only makes lanes meet later.
enum { MAX_LOOP_DEPTH = 32 };

typedef struct Node {
    Instruction *first, *last;
    VECTOR(struct Node *) successors;
    uint32_t group; // Edges count only within one group.
    uint32_t number, lowest, next_successor;
    bool is_open, ends_component;
} Node;

typedef VECTOR(Node *) Nodes;

typedef struct {
    Arena arena;
    uint32_t group_count, visit_count, next_rank;
    Nodes path, open;
} Ranker;

static void enter(Ranker *ranker, Node *node) {
    node->number = node->lowest = ++ranker->visit_count;
    node->is_open = true;
    PUSH(&ranker->arena, ranker->path, node);
    PUSH(&ranker->arena, ranker->open, node);
}

static void leave(Ranker *ranker, Nodes *closed) {
    Node *node = POP(ranker->path);
    if (ranker->path.count)
        LAST(ranker->path)->lowest = MIN(LAST(ranker->path)->lowest, node->lowest);
    if (node->lowest != node->number)
        return;
    LAST(ranker->open)->ends_component = true;
    while (node->is_open) {
        LAST(ranker->open)->is_open = false;
        PUSH(&ranker->arena, *closed, POP(ranker->open));
    }
}

// Tarjan's algorithm. Read backwards, `closed` has the components in order, each head first.
static void find_components(Ranker *ranker, Node *root, Nodes *closed) {
    for (enter(ranker, root); ranker->path.count;) {
        Node *node = LAST(ranker->path);
        if (node->next_successor == node->successors.count) {
            leave(ranker, closed);
            continue;
        }
        Node *successor = node->successors.items[node->next_successor++];
        if (successor->group == root->group && !successor->number)
            enter(ranker, successor);
        else if (successor->group == root->group && successor->is_open)
            node->lowest = MIN(node->lowest, successor->number);
    }
}

static void rank_group(Ranker *ranker, Node **nodes, uint32_t count, unsigned depth) {
    uint32_t group = ++ranker->group_count;
    for (Node **node = nodes; node < nodes + count; node++)
        **node = (Node){(*node)->first, (*node)->last, (*node)->successors, .group = group};
    Nodes closed = {0};
    for (Node **node = nodes; node < nodes + count; node++) {
        if (depth > MAX_LOOP_DEPTH) {
            (*node)->ends_component = true;
            PUSH(&ranker->arena, closed, *node);
        } else if (!(*node)->number) {
            find_components(ranker, *node, &closed);
        }
    }
    for (uint32_t index = 0; index < count; index++)
        nodes[index] = closed.items[count - 1 - index];
    for (uint32_t start = 0, end = 0; start < count; start = ++end) {
        while (!nodes[end]->ends_component)
            end++;
        Node *head = nodes[start];
        for (Instruction *instruction = head->first; instruction <= head->last; instruction++)
            instruction->rank = ranker->next_rank++;
        if (end > start)
            rank_group(ranker, nodes + start + 1, end - start, depth + 1);
        head->first->loop_rank = ranker->next_rank++;
    }
}

// Every label follows a branch, so a node starts after each.
static Nodes make_nodes(Ranker *ranker, const Code *code) {
    Instruction *instructions = code->instructions.items, *first = instructions;
    Node **node_at = NEW_ARRAY(&ranker->arena, Node *, code->instructions.count);
    Nodes nodes = {0};
    FOR_EACH(instruction, code->instructions)
        if (instruction->flow == FLOW_BRANCHES) {
            Node *node = node_at[first - instructions] = NEW(&ranker->arena, Node);
            *node = (Node){.first = first, .last = instruction};
            PUSH(&ranker->arena, nodes, node);
            first = instruction + 1;
        }
    FOR_EACH(node, nodes) {
        const Instruction *last = (*node)->last;
        for (Instruction **target = last->targets; target && *target; target++)
            PUSH(&ranker->arena, (*node)->successors, node_at[*target - instructions]);
        if (last->guard)
            PUSH(&ranker->arena, (*node)->successors, node[1]);
    }
    return nodes;
}

void rank_instructions(Code *code) {
    Ranker ranker = {0};
    Nodes nodes = make_nodes(&ranker, code);
    rank_group(&ranker, nodes.items, nodes.count, 0);
    arena_release(&ranker.arena);
}
