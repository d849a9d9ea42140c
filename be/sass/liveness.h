// Which values are live where.
#pragma once

#include "be/sass/ir.h"

typedef VECTOR(ValueId) ValueList;

// By block: the values that are live at its end, those that its successors' phis take included.
ValueList *find_live_out(const MachineFunction *function, Arena *arena);
