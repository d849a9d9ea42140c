// Operands that must be constants. Without WOPT, nothing has folded `1 + 2`.
#include "be/cg/expand/expand.h"

#include "common/whirl/fold.h"

// A copy of the tree, folded from its leaves up.
static Node *folded(const Expander *expander, const Node *tree) {
    uint32_t variable = tree->opr == OPR_LDID ? accessed_variable(expander, tree) : IN_MEMORY;
    const TN *value = variable != IN_MEMORY ? known_value(expander, variable) : NULL;
    if (value && is_constant(value) && mtype_is_integer(tree->result))
        return node_integer(expander->scratch, tree->result, value->value);
    Node *copy = node_like(expander->scratch, tree, tree->kids.count);
    FOR_EACH(part, tree->kids)
        node_add_kid(expander->scratch, copy, folded(expander, *part));
    return fold_integers(copy);
}

bool evaluate_constant(const Expander *expander, const Node *tree, int64_t *value) {
    const Node *result = folded(expander, tree);
    *value = result->value;
    return result->opr == OPR_INTCONST;
}
