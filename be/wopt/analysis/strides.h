// How an address moves from one trip of a loop to the next.
#pragma once

#include "be/wopt/analysis/linear.h"
#include "be/wopt/analysis/trips.h"

unsigned varying_factors(const Loop *loop, const Term *term);

// Turns a term that varies into what each trip adds to it, if that is always the same.
bool find_stride(const Loop *loop, Term *term);

// The second builds the same arithmetic as on the first trip, for a value that the first accepts.
bool has_first_value(const Loop *loop, const Value *value);
Value *first_value(Builder *outside, const Loop *loop, Value *value);

Induction add_stepped_pointer(Builder *inside, const Loop *loop, Value *start, Value *step);
