// Lets a tail call pass a reference to one of its caller's locals, as `gcd(b, a % b)` does when
// gcd takes `const int &`, and as C++ does for a class with a copy constructor.
#pragma once

#include "be/wopt/ssa/builder.h"

typedef struct {
    bool *is_reference; // By formal. The function only reads through these, or passes them on.
    Values loads;       // All that go through them.
    uint32_t first_variable;
} References;

// The references that the calls, which must be all of the function's to itself, pass locals in.
References find_references(SsaFunction *function, Values calls);

// Whether a use of a pointer to a local is an argument that carry_references will take care of.
bool is_carried(const SsaFunction *function, const References *references, const Use *use);

// These three in order, and the second for each call, where it is about to become a jump.
void begin_references(SsaFunction *function, References *references);
void carry_references(Builder *builder, const References *references, Value *call);
void end_references(SsaFunction *function, const References *references);
