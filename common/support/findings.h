// What gfec's audit of nvcc's lowered C tells the stand-in for cicc, which repairs that C.
// A finding is written as `KIND OFFSET GROUP SIZE ALIGNMENT LINE NAME FILE` and a NUL.
#pragma once

typedef enum {
    FINDING_HIDES,      // The local NAME, declared at the place, hides another that could be meant.
    FINDING_UNDECLARED, // NAME is called at the place, and is nothing that gfec knows.
    FINDING_UNDEFINED,  // NAME is used at the place, and is no device variable or function.
    FINDING_WIDE,       // The `long long` at OFFSET stands for __int128.
    FINDING_UNPROVED,   // Its width is not known, but is that of all in its GROUP.
    // What is known of such a GROUP, from the operand of a cast in it:
    FINDING_MAY_BE_NARROW, // The front end may have added the cast, and then it is to 64 bits.
    FINDING_MAY_BE_WIDE,   // Likewise, to 128 bits.
    FINDING_MEETS_WIDE,    // The source spells the cast, and the operand has 128 bits.
    FINDING_WAITS,         // The operand is in another group, which must be settled first.
    FINDING_FOLDED_NAN,    // The NaN at OFFSET has lost its sign and payload.
    FINDING_REACHED,       // A kernel reaches the function whose body is at OFFSET.
    // The variable NAME, or parameter number GROUP of that kernel, holds or points to a class of
    // this SIZE and ALIGNMENT, which the host's compiler may lay out otherwise.
    FINDING_SHARED_CLASS,
    FINDING_KIND_COUNT
} FindingKind;
