// nvcc-open's options, from everywhere that nvcc reads its own: the command line, options files,
// NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
#pragma once

#include "driver/nvcc_open/flags.h"

typedef struct {
    Words for_nvcc;     // Its command line.
    Words for_nvopencc; // From OPENCC_FLAGS and -Xopencc.
    Words files;        // Each word that is no option: the inputs, and some options' values.
    Words include_folders;
    const char *host_compiler; // As -ccbin names it, or null.
    bool is_verbose, asks_version, uses_ptxas_open;
} Arguments;

// A file or variable that holds -Xopencc or --ptxas-open moves to the command line, since nvcc
// would refuse it. Such a variable is unset.
Arguments read_arguments(Arena *arena, char **command_line);
