// The warp matrix builtins, which lowered C calls without declaring them.
#pragma once

#define LOAD(name, T, ...) void name(T *, const void *, unsigned, int);
#define STORE(name, T, ...) void name(void *, const T *, unsigned, int);
#define MULTIPLY(name, D, d_count, AB, a_count, b_count, C, c_count, operation, shape, types,      \
                 kind)                                                                             \
    void name(D *, const AB *, const AB *, const C *, int kind##_LAST_PARAMETER);
#define PLAIN_LAST_PARAMETER , int
#define SATURATING_LAST_PARAMETER , int
#define NIBBLES_LAST_PARAMETER , int
#define BITS_LAST_PARAMETER
#include "targ_info/include/matrices.def"
