// How large structs and variadic functions' extra arguments are passed.
#pragma once

#include "common/whirl/module.h"

// Runs before any function is lowered, and may add functions.
void choose_conventions(Module *module);
