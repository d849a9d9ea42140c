// What keeps ccache and sccache from giving one build the object of another.
//
// A cache hashes a command's words and its source. It cannot know that the result also depends on
// the programs behind nvcc-open, and on variables such as OPENCC_FLAGS. So a fingerprint of those
// goes where each kind of cache looks:
//
//     sccache, or ccache behind nvcc-open    on the command line of nvcc, and so of cicc
//     ccache in front of nvcc-open           in the preprocessed source, through fingerprint.h
#pragma once

#include "driver/nvcc_open/flags.h"

// A hash of the compiler's programs and library. The build writes it into nvcc-open, whose own
// file therefore changes with any of them.
extern const char build_id[];

// Call it before the environment changes.
const char *take_fingerprint(Arena *arena);

// Call it once the environment is that of nvcc's profile.
void include_fingerprint_for_ccache(Arena *arena, const char *fingerprint);
