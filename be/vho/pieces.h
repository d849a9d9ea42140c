// Cuts an aggregate into the scalar pieces in which it is copied, filled or passed.
#pragma once

#include "common/whirl/module.h"

typedef struct {
    uint64_t offset;
    MachineType type;
} Piece;

typedef VECTOR(Piece) Pieces;

typedef struct {
    uint64_t alignment; // Of the whole.
    bool every_byte;    // Padding gets pieces too.
    bool aligned;       // Even a packed field is cut into pieces that are aligned.
} Cutting;

// In order of offset. The caller limits the size.
Pieces cut_aggregate(Arena *arena, const Module *module, TypeRef type, Cutting cutting);

// Integer pieces for the bytes from `start` to `end`, each as wide as its alignment allows.
Pieces cut_bytes(Arena *arena, uint64_t start, uint64_t end, uint64_t alignment);
