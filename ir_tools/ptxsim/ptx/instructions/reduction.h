// The arithmetic of atom and red, for the instructions that reduce asynchronously.
#pragma once

#include "ir_tools/ptxsim/device/transfers.h"
#include "ir_tools/ptxsim/ptx/load/types.h"

// A slot of a pattern, whose variant is the operation.
#define FLOAT_OPERATIONS "=add|min|max"
#define REDUCTIONS FLOAT_OPERATIONS "|and|or|xor|inc|dec"

// Whether the manual has that operation for arrays of the type.
bool can_reduce(const Type *type, int operation);

// Only subnormal numbers of f32 are ever flushed.
Reduction make_reduction(const Type *type, int operation, bool flushes_singles);
