// What nvcc asks of cicc, and the same in nvopencc's words.
#pragma once

#include "driver/nvcc_open/flags.h"

typedef struct {
    Words front_end_flags; // All of nvcc's but the files below.
    Words compiler_flags;  // For nvopencc.
    const char *toolkit_cicc_path, *host_compiler;
    const char *input_path, *output_path;
    const char *lowered_path, *stub_path, *host_c_path; // Each may be null.
    bool syntax_only;
} CiccRequest;

CiccRequest read_request(Arena *arena, char **arguments);
