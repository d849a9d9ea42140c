// An estimate of register pressure. Whatever lengthens a value's life asks it first.
#pragma once

#include "be/wopt/ssa/ssa.h"

typedef struct {
    int *by_block; // By id: the most 32-bit registers that are live at once.
    int peak;
    int limit; // The most that costs no occupancy beyond what the peak costs.
} Pressure;

// Lasts for the running pass. Needs the dominators.
Pressure estimate_pressure(SsaFunction *function);

// Predicates, constants, and whatever an instruction can read from a constant bank take none.
int registers_of(const Value *value);
