// What nvcc's lowered C leaves out or gets wrong, and how each fact is carried across. Each has a
// step on the preprocessed C++ before the front end, a step on the lowered C after it, or both.
#pragma once

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/source.h"

// builtin_types.c
void expose_builtin_types(Source *cpp);

// kernel_attributes.c
void mark_kernel_attributes(Source *cpp);
void restore_kernel_attributes(Source *lowered);

// base_alignment.c
void keep_alignment_of_empty_bases(Source *cpp, const Source *lowered);
void restore_alignment_of_flattened_bases(Source *lowered);

// wide_integers.c
bool complains_of_wide_integers(const char *messages);
void replace_wide_integers(Source *cpp);
bool settle_conditionals(Source *cpp, const char *messages); // Returns whether it found any.

// captured_names.c. The set maps a name's id to a nonzero number.
Map find_shadowed_names(const Source *lowered);
void move_shadowed_variables(Source *cpp, const Map *shadowed);
void separate_shadowing_names(const Source *cpp, Source *lowered, const Map *shadowed);

// host_names.c
void restore_host_names(Source *lowered, const Source *host_stub, const Source *device_stub);
