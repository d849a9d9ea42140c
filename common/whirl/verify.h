// Checks that WHIRL is well formed, and holds only what its level allows. Files are checked with
// this, so it takes nothing for granted.
#pragma once

#include "common/whirl/module.h"

// Each returns null, or a description of the first fault, which holds until the next call.
const char *verify_tables(const Module *module);
const char *verify_function(const Module *module, const Function *function); // Tables first.
const char *verify_module(const Module *module);                             // Both.

// For tables that have grown: checks only the entries from these on.
const char *verify_new_entries(const Module *module, uint32_t first_type, uint32_t first_symbol);
const char *verify_locals(const Module *module, const Function *function);
