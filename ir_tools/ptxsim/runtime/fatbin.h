// Finding the PTX in a fatbin, the container that nvcc and clang embed in a program.
#pragma once

#include "common/support/arena.h"
#include "common/support/basics.h"

typedef struct {
    const char *text; // Null if the fatbin holds no PTX, or is damaged.
    size_t size;
    const char *damage; // What is wrong with it, or null.
} FatbinPtx;

enum { FATBIN_HEADER_BYTES = 16 };

// The size that the header claims for the whole, or zero if this is no fatbin.
size_t fatbin_size(const void *bytes);

// Takes the newest PTX that the architecture can run or, failing that, the oldest.
FatbinPtx fatbin_extract_ptx(Arena *arena, const void *bytes, size_t size, unsigned architecture);
