// Checks that WHIRL is well formed, and holds only what its level allows.
#pragma once

#include "common/whirl/module.h"

// Each returns null, or a description of the first fault.
const char *verify_tables(const Module *module);
const char *verify_function(const Module *module, const Function *function);
