// IEEE quotients from a shared reciprocal, with the bits that a division gives.
#pragma once

#include "be/wopt/ssa/builder.h"

enum { QUOTIENT_GROUP_LIMIT = 8 };

typedef struct {
    Value *inverse;
    Value *least; // The smallest quotient that can be trusted. NaN if the divisor allows none.
} Reciprocal;

// Divisions by one value, in one block, whose dividends are all ready before the first.
typedef struct {
    Value *divisions[QUOTIENT_GROUP_LIMIT];
    uint32_t count;
    Reciprocal reciprocal;
} QuotientGroup;

Reciprocal build_reciprocal(Builder *builder, Value *divisor);

// Replaces the divisions, and splits their block.
void expand_quotients(SsaFunction *function, const QuotientGroup *group);
