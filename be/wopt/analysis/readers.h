// What a function that stays a call does with a pointer that it is given.
#pragma once

#include "common/whirl/module.h"

// Whether it certainly neither writes through the parameter, nor keeps or returns it.
bool only_reads_through(const Module *module, SymbolRef callee, uint32_t parameter);
