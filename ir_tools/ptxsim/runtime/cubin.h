// What a cubin says that its kernels need. Only the assembler knows it, and it decides which
// launches a GPU accepts.
#pragma once

#include "common/support/basics.h"
#include "common/support/map.h"
#include "ir_tools/ptxsim/runtime/frames.h"

typedef struct {
    uint32_t registers;
    uint32_t shared_bytes; // Static only, without what the system reserves.
    uint32_t stack_bytes;  // With that of the functions that it calls, apart from recursion.
} KernelResources;

// A zeroed one knows no kernel.
typedef struct {
    Map kernels;
    FrameSizes frames;
} Cubin;

// False if the cubin is damaged.
bool cubin_read(Cubin *cubin, Arena *arena, const void *bytes, size_t size, unsigned architecture);

// Null if the cubin has no such kernel.
const KernelResources *cubin_resources(const Cubin *cubin, const char *kernel);
