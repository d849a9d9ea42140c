// What the branches that lead to a block say about a test there.
#pragma once

#include "be/wopt/ssa/ssa.h"

typedef enum { MAY_HOLD, HOLDS, FAILS } Truth;

// What follows for `test` if `known` has the given outcome.
Truth implied_by(const Value *known, bool outcome, const Value *test);

// Narrows what is known of an integer by the branch on this edge, if there is one.
Facts facts_on_edge(Facts facts, const Value *value, const Block *from, const Block *to);

// Both need the dominators.
Truth truth_in(const Block *block, const Value *test);
// The range that an integer has in the block.
Facts facts_in(const Block *block, const Value *value);
