// Linkage, attributes and instructions' flags. One reader takes them all, and stops at a word that
// attributes.def lacks. What comes next then refuses that word.
#pragma once

#include "fe/llvm/read/types.h"

enum {
    IS_INTERNAL = 1 << 0,
    IS_WEAK = 1 << 1,
    IS_DISCARDABLE = 1 << 2, // Each module that uses it defines it.
    IS_REPLACEABLE = 1 << 3, // Another module's definition may differ.
    IS_EXTERNAL = 1 << 4,
    IS_OPTIONAL = 1 << 5, // Its address is null if nothing defines it.
    IS_SET_BY_HOST = 1 << 6,
    IS_KERNEL = 1 << 7,
    IS_NOT_INLINED = 1 << 8,
    IS_ALWAYS_INLINED = 1 << 9,
    IS_UNOPTIMIZED = 1 << 10,
    NEVER_RETURNS = 1 << 11,
    IS_SIGN_EXTENDED = 1 << 12,
    IS_RESTRICT = 1 << 13,
    IS_GRID_CONSTANT = 1 << 14,
    HAS_NO_SIGNED_WRAP = 1 << 15,
    IS_IN_BOUNDS = 1 << 16,
    MAY_CONTRACT = 1 << 17,
    MAY_APPROXIMATE = 1 << 18,
    IS_VOLATILE = 1 << 19,
    IS_ATOMIC = 1 << 20,
    HAS_SIDE_EFFECT = 1 << 21,
    IS_COPY = 1 << 22, // Of a definition in another module.
    HAS_NO_UNSIGNED_WRAP = 1 << 23,
    IS_DISJOINT = 1 << 24,
};

// A string attribute of NVPTX's: "nvvm.maxntid"="256" has the name maxntid.
typedef struct {
    Name name, value;
} TargetAttribute;

typedef struct {
    uint32_t flags;
    uint64_t alignment; // Or 0.
    IrType *by_value;   // What a pointer parameter passes a copy of, or null.
    VECTOR(TargetAttribute) of_target;
} Attributes;

void read_attributes(Attributes *attributes); // Adds to them.
uint32_t read_flags(void);
uint64_t take_alignment(void); // The number after `align`.
