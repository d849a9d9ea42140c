// What gfec's audit of nvcc's lowered C tells the stand-in for cicc, which repairs that C.
// A finding is written as `KIND OFFSET GROUP LINE NAME FILE`, and ended by a NUL.
#pragma once

typedef enum {
    FINDING_HIDES,      // The local NAME, declared at the place, hides another that could be meant.
    FINDING_UNDECLARED, // NAME is called at the place, and is nothing that gfec knows.
    FINDING_WIDE,       // The `long long` at OFFSET stands for __int128.
    FINDING_UNPROVED,   // Its width is not known, but is that of all in its GROUP.
    FINDING_IMPLICIT,   // The same, and it may be a conversion that the source does not spell.
    FINDING_FOLDED_NAN, // The NaN at OFFSET has lost its sign and payload.
    FINDING_REACHED,    // A kernel reaches the function whose body is at OFFSET.
    FINDING_KIND_COUNT
} FindingKind;
