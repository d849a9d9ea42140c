// Runs of the toolkit's cicc as a C++ front end alone.
//
// The first run writes the lowered C that we compile, and the host's stub. Any other is a probe: it
// reads a variant of the source to learn one fact, and its output is thrown away. So the host and
// the device always agree on every name.
#pragma once

#include "driver/nvcc_open/cicc/command_line.h"
#include "driver/nvcc_open/cicc/source.h"

void prepare_front_end(Arena *memory, CiccRequest *wanted);

// Shows the front end's messages, and exits if any is an error.
Source *lower_for_compiling(const Source *cpp);
const char *empty_ptx(void);

// Null if the front end refuses the variant.
Source *probe_lowered_c(const Source *variant);
// All its complaints; and the same when 128-bit integers are forbidden in device code.
const char *probe_for_messages(const Source *variant);
const char *probe_without_wide_integers(const Source *variant);
// Shows the latest probe's messages, for a refusal that follows.
void show_probe_messages(void);
