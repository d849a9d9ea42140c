// What each kernel needs, in ptxas's words, which build tools read.
#pragma once

#include "be/sass/cubin/link.h"

typedef struct {
    bool is_verbose, warns_of_spills, warns_of_local_memory;
} ReportOptions;

// A stack that no GPU allows is an error.
void report_resources(const CubinModule *module, LinkedKernels kernels, ReportOptions wanted);
