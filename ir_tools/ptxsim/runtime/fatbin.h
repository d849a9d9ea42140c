// Finding the code in a fatbin, the container that nvcc and clang embed in a program.
#pragma once

#include "common/support/arena.h"
#include "common/support/basics.h"

typedef enum { FATBIN_PTX = 1, FATBIN_CUBIN } FatbinKind;

typedef struct {
    const char *bytes; // Null if the fatbin holds nothing of the kind, or is damaged.
    size_t size;
    unsigned architecture;
    const char *damage; // What is wrong with it, or null.
} FatbinPart;

enum { FATBIN_HEADER_BYTES = 16 };

// The size that the header claims for the whole, or zero if this is no fatbin.
size_t fatbin_size(const void *bytes);

// Takes the newest entry that is no newer than the architecture or, failing that, the oldest.
FatbinPart fatbin_extract(Arena *arena, const void *bytes, size_t size, FatbinKind kind,
                          unsigned architecture);
