// The DWARF that goes with -g.
#pragma once

#include "be/pass.h"

// Follows the module's functions. Prints nothing without -g.
void print_compile_unit(const Module *module, FILE *ptx);
