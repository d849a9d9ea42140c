// Putting something other than a general register in an operand.
#pragma once

#include "be/sass/optimize/lookups.h"

// Sets that source of `changed`, after any exchange that gives it a place where the machine takes
// such an operand. Returns that place, or null.
Operand *place_operand(Instruction *changed, unsigned source, Operand operand);
