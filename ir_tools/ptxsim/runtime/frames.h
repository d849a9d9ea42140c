// How much stack each function of a cubin takes.
#pragma once

#include "common/support/vector.h"

#include <gelf.h>

typedef struct {
    const char *symbol; // A kernel's own copy of a function is called $KERNEL$FUNCTION.
    uint32_t bytes;
    bool is_kernel;
} FrameSize;

typedef VECTOR(FrameSize) FrameSizes;

// `relocations` is a section of relocations for .debug_frame. What cannot be read is left out.
void read_frame_sizes(FrameSizes *sizes, Arena *arena, Elf *elf, Elf_Scn *relocations);
