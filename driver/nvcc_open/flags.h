// How nvcc-open hands its settings, through nvcc, to the stand-in for cicc.
//
// They travel on cicc's command line and never in the environment. So a compiler cache hashes
// them, and the commands that `--dryrun` lists can be run as they stand.
#pragma once

#include "common/support/vector.h"

#include <stdbool.h>

#define FRONT_END_FLAG "--nvopencc-front-end=" // The toolkit's own cicc.
#define HOST_COMPILER_FLAG "--nvopencc-host-compiler="
#define COMPILER_FLAG "--nvopencc-option="         // One option for nvopencc.
#define FINGERPRINT_FLAG "--nvopencc-fingerprint=" // Only caches read it: see caches.h.

typedef VECTOR(const char *) Words;

// The option for nvcc that gives the stand-in `flag`. The value is percent-encoded, since nvcc, its
// shell and any cache each have their own rules for quotes and commas.
const char *option_for_stand_in(Arena *arena, const char *flag, const char *value);

// Null unless `word` is that flag.
const char *value_for_stand_in(Arena *arena, const char *flag, const char *word);
