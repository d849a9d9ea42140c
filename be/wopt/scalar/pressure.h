// An estimate of register pressure. Whatever lengthens a value's life asks it first.
#pragma once

#include "be/wopt/loops/loops.h"

typedef struct {
    int *by_block; // By id: the most 32-bit registers that are live at once.
    int peak;
    int limit; // The most that costs no occupancy beyond what the peak costs.
} Pressure;

// Lasts for the running pass. Needs the dominators.
Pressure estimate_pressure(SsaFunction *function);

// Predicates, constants, and whatever an instruction can read from a constant bank take none.
int registers_of(const Value *value);

// The registers that are free all through a loop; and a record that only `room` still are.
int room_in_loop(const Pressure *pressure, const Loop *loop);
void leave_room_in_loop(Pressure *pressure, const Loop *loop, int room);
