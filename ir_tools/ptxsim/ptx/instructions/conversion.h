// The arithmetic of cvt, which machine code has too.
#pragma once

#include "ir_tools/ptxsim/ptx/instructions/formats.h"

#include <math.h>

static inline uint64_t clamp_to(const Type *type, __int128 value) {
    __int128 least = -(__int128)type->sign, most = type->mask - type->sign;
    return (uint64_t)MAX(MIN(value, most), least);
}

static inline double round_to_integer(Rounding rounding, double value) {
    switch (rounding) {
    case ROUND_TO_ZERO: return trunc(value);
    case ROUND_DOWN: return floor(value);
    case ROUND_UP: return ceil(value);
    default: return nearbyint(value);
    }
}

// From the form's second type to its first.
uint64_t float_to_integer(const Form *form, uint64_t source);
uint64_t integer_to_float(const Form *form, uint64_t source);
uint64_t convert_elements(const Form *form, uint64_t source);
