// What an instruction may do besides computing its results. One with no effects is pure.
#pragma once

enum {
    EFFECT_READS = 1 << 0,  // The memory at its address operand, or any if it has none.
    EFFECT_WRITES = 1 << 1, // Likewise.
    // No shared or global access moves across it, but for one through a restrict parameter.
    EFFECT_ORDERS_MEMORY = 1 << 2,
    EFFECT_CONVERGENT = 1 << 3, // It matters which threads run it together.
    EFFECT_VOLATILE = 1 << 4,   // Never removed, merged, or reordered with its like.
    EFFECT_NO_RETURN = 1 << 5,
    EFFECT_ORDERS_RESTRICT = 1 << 6, // Beside ORDERS_MEMORY: restrict makes no exception.
    EFFECT_ACQUIRES = 1 << 7,        // It may wait for what other blocks or grids write.
    EFFECT_READS_CLOCK = 1 << 8,     // No work moves across it.
    EFFECT_RELAXED = 1 << 9,         // It says `.relaxed`, so it is not taken for part of a lock.

    // The usual combinations. PTX promises no order of memory at a pause or a warp-wide operation,
    // but nvcc keeps it, and programs poll flags and pass data across them.
    EFFECTS_PAUSE = EFFECT_ORDERS_MEMORY | EFFECT_VOLATILE,
    EFFECTS_WARP_WIDE = EFFECTS_PAUSE | EFFECT_CONVERGENT,
    EFFECTS_CLOCK = EFFECTS_PAUSE | EFFECT_ORDERS_RESTRICT | EFFECT_READS_CLOCK,
    EFFECTS_RELEASE = EFFECTS_PAUSE | EFFECT_ORDERS_RESTRICT,
    EFFECTS_FENCE = EFFECTS_RELEASE | EFFECT_ACQUIRES,
    EFFECTS_BARRIER = EFFECTS_WARP_WIDE | EFFECT_ORDERS_RESTRICT,
    EFFECTS_ATOMIC = EFFECT_READS | EFFECT_WRITES | EFFECT_VOLATILE,
    // For text that is not understood.
    EFFECTS_UNKNOWN =
        EFFECTS_BARRIER | EFFECT_ACQUIRES | EFFECT_READS_CLOCK | EFFECT_READS | EFFECT_WRITES,
};
