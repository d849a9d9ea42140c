// A family is one row for many instructions, which differ in their modifiers. Its members are rows
// of their own, with scalar operands and the effects of the modifiers that were chosen:
//
//     "u:auOS"  atom%3%4%s.add.u32 %0, %1, %2     with 0, 3  =>  atom.relaxed.gpu%s.add.u32 ...
#pragma once

#include "targ_info/intrinsics.h"

uint32_t choice_count(char letter);

// `choices` has a value for each operand. Those that are no choice are not read.
const Intrinsic *family_member(const Intrinsic *family, const int64_t *choices);

// A fixed row's PTX with its choices made, its groups written out, and its last semicolon.
const char *spell_row(Arena *arena, const Intrinsic *row, const int64_t *choices);

// The fixed row that reads the same special register as this inline PTX, or else the row itself.
const Intrinsic *fixed_row_like(const Intrinsic *row);

// The `red` that does the work of an `atom` whose result is unused, or null.
const Intrinsic *reduction_for(const Intrinsic *atomic);

// Before PTX 2.0 the grid's special registers have 16 bits, and are read with a conversion.
const Intrinsic *widening_read_for(const Intrinsic *read);
