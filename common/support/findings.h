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
    // Layouts for the host's compiler to confirm. A class has its SIZE and ALIGNMENT. Its parts
    // follow it, with the same GROUP, and with their offset as SIZE.
    FINDING_DOUBTFUL_CLASS,
    FINDING_CLASS,      // It is doubtful only if it has bases: an empty one may be.
    FINDING_EMPTY_BASE, // NAME is such an empty class. It has no parts.
    FINDING_MEMBER,     // NAME is as the lowered C has it, so it may lead through bases.
    FINDING_BASE,       // The base that the flattened member NAME comes from.
    FINDING_BIT_FIELDS, // The run that holds NAME may start up to ALIGNMENT bytes later.
    FINDING_UNPLACED,   // A flattened bit-field that cannot be confirmed.
    FINDING_KIND_COUNT
} FindingKind;
