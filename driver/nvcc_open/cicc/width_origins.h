// Where a `long long` that the source does not spell can have come from: a template argument, an
// enumeration with a fixed type, a mode, a decltype, a pointer to a member, a compound literal, or
// a `?:` whose other arm was folded away.
#pragma once

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/audit.h"

typedef enum { NARROW = 1, WIDE = 2, EITHER = NARROW | WIDE } Widths;

typedef struct {
    Name name;
    Widths widths;
} Enumeration;

typedef VECTOR(uint32_t) TokenList;

typedef struct {
    const Source *cpp, *lowered;
    VECTOR(Enumeration) enumerations; // Those whose type is one of the two.
    Map enumeration_widths;           // By name, and by the token that opens a definition.
    Map parameters;                   // The names that some template gives a parameter.
    Map statements;                   // A TokenList for each finding's line, by line_id.
} Origins;

Origins find_origins(const Source *cpp, const Source *lowered, Findings unproved);

// The tokens of the source's statements and declarations that touch the finding's line.
TokenList source_of(const Origins *origins, const Finding *finding);

Widths widths_of_arguments(const Origins *origins, const Finding *finding);
// Those of the enumerations, modes and template parameters that its statements name.
Widths widths_of_words(const Origins *origins, const Finding *finding);

// Whether the token of the source makes a type that only the front end can work out.
bool deduces_type(const Source *cpp, uint32_t token);
