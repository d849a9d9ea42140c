// The arguments that a function is tried on.
#pragma once

#include "tests/math/support/functions.h"

// At most this many samples come before the random ones.
enum { MAX_FIXED_SAMPLES = 4096 };

// Writes the special values, the neighbours of the function's zeros and `random_count` random
// samples, which are the same for the same seed. Returns how many there are in all.
size_t choose_samples(Arguments *samples, const Function *function, bool is_float,
                      size_t random_count, unsigned seed);
