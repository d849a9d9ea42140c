// Folds integer operations on constants. This is what the inliner and VHO need to see which code is
// dead, and which operands are constant; WOPT does the rest.
#pragma once

#include "common/whirl/node.h"

// Looks only at the node's own kids. Returns the node, perhaps changed into a constant.
Node *fold_integers(Node *node);

static inline bool node_is_constant(const Node *node) {
    return node->opr == OPR_INTCONST || node->opr == OPR_CONST || node->opr == OPR_LDA;
}
