// How many times warps issued each instruction of each kernel, for --stats.
#pragma once

#include "common/support/basics.h"
#include "common/support/names.h"

// The counter lasts as long as the process.
uint64_t *tally_of(Name kernel, Name mnemonic);

// False, with errno set, if it cannot.
bool write_statistics(const char *path);
