// The alignment and the order of a module's variables in shared memory.
#pragma once

#include "common/whirl/module.h"

// Runs before any function is lowered. CG declares the variables in this order.
void lay_out_shared_memory(Module *module);
