// The user's CUDA toolkit: which nvcc to run, and what its profile would put in the environment.
#pragma once

#include "driver/nvcc_open/flags.h"

typedef struct {
    const char *nvcc; // A path: the profile changes PATH, on which another nvcc may come first.
    Words settings;   // Each is NAME=value.
} Toolkit;

// Takes the first nvcc on PATH that does not lead back to nvcc-open, as a link or a script may.
Toolkit find_toolkit(Arena *arena);

// Call this first. It exits if another nvcc-open has run this one in its search for nvcc.
void answer_if_asked(void);
