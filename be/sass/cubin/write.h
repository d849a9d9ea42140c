// The cubin: an ELF file with the sections and records that ptxas writes.
#pragma once

#include "be/sass/cubin/link.h"

void write_cubin(CubinModule *module, LinkedKernels kernels, FILE *stream);
