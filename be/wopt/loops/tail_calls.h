// The calls that tail_recursion.c can turn into jumps.
#pragma once

#include "be/wopt/loops/tail_references.h"

// One thing that is done to the call's result: `result OPCODE other`.
typedef struct {
    SsaOpcode opcode;
    Value *other;     // It does not depend on the result.
    bool is_reversed; // `other OPCODE result`.
    Value *condition; // If not null, the step is taken only when this is `is_taken_when`.
    bool is_taken_when;
} TailStep;

typedef struct {
    Value *call;            // Its block ends with a return.
    VECTOR(TailStep) steps; // From the returned value inwards.
    Values dependents;      // What is computed from the call, in order.
} TailCall;

typedef struct {
    VECTOR(TailCall) calls;
    // What all their steps accumulate by. SSA_ADD also stands for subtraction and multiplication,
    // and SSA_ERASED means that there are no steps.
    SsaOpcode accumulator;
    References references;
    bool has_copied_returns; // The search changed the function.
} TailCalls;

TailCalls find_tail_calls(SsaFunction *function);

static inline bool is_self_call(const SsaFunction *function, const Value *value) {
    return value->opcode == SSA_CALL && same_symbol(value->symbol, function->whirl->symbol);
}

static inline MachineType returned_type(const SsaFunction *function) {
    const Module *module = function->module;
    const Symbol *self = symbol_of(module, NULL, function->whirl->symbol);
    return type_of(module, type_of(module, self->type)->element)->mtype;
}
