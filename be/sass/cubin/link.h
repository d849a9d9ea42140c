// Each kernel with the functions that it can reach, as one piece of code.
#pragma once

#include "be/sass/cubin/module.h"

typedef struct {
    const CubinFunction *function;
    uint32_t start, end; // Offsets in the kernel.
} Placement;

typedef struct {
    const CubinFunction *function;
    VECTOR(Placement) placements; // Its own is first.
    SassCode code;                // With no labels: operands hold their offsets.
    VECTOR(CubinSymbol *) system_calls;
    uint32_t registers, barriers;
    uint32_t stack_bytes; // On the deepest chain of calls that does not recur.
    bool calls_by_pointer, uses_wmma;
} LinkedKernel;

typedef VECTOR(LinkedKernel) LinkedKernels;

LinkedKernels link_kernels(CubinModule *module);

uint32_t parameter_bytes(const CubinKernel *kernel);
// With the padding before its dynamic shared memory.
uint32_t static_shared_bytes(const CubinKernel *kernel);
