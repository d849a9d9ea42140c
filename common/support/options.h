// The settings of one compilation, from the command line of a stage.
#pragma once

#include "common/support/basics.h"

typedef struct {
    int optimization_level; // -O
    bool pointers_are_32_bits;
    bool line_info;            // Write .file and .loc.
    bool debug;                // -g
    bool relocatable;          // -rdc: other modules may use or define external names.
    int architecture;          // 75 for compute_75.
    char architecture_variant; // 'a', 'f' or 0.
    int ptx_version;           // 90 for 9.0; 0 for the oldest that serves.
    int max_registers;         // 0 for no limit.
    bool flush_to_zero, precise_division, precise_square_root, fuse_multiply_add, fast_math;
    bool restrict_parameters; // Every pointer parameter of a kernel is restrict.
    bool verify;              // After every pass. NVOPENCC_VERIFY in the environment sets it.
    int unroll_times_max, unroll_size, unroll_full_size; // -OPT: 8, 64 and 1200 by default.
    int if_conversion_limit;                             // -WOPT:ifconv_limit: 6 by default.

    const char *source_path, *input_path, *output_path;
} Options;

extern Options options;

// Reads a stage's command line, trace flags included, and prepares diagnostics.
void start_stage(int count, char **arguments);
