// Arithmetic on the two halves or four bytes of a word.
#pragma once

#define SIMD_UNARY(name)                                                                           \
    unsigned __v##name##2(unsigned a);                                                             \
    unsigned __v##name##4(unsigned a);
#define SIMD_BINARY(name)                                                                          \
    unsigned __v##name##2(unsigned a, unsigned b);                                                 \
    unsigned __v##name##4(unsigned a, unsigned b);
#define SIMD_BOTH_SIGNS(name) SIMD_BINARY(name##s) SIMD_BINARY(name##u)
#define SIMD_TESTS(form)                                                                           \
    SIMD_BINARY(form##eq)                                                                          \
    SIMD_BINARY(form##ne)                                                                          \
    SIMD_BOTH_SIGNS(form##lt)                                                                      \
    SIMD_BOTH_SIGNS(form##le) SIMD_BOTH_SIGNS(form##gt) SIMD_BOTH_SIGNS(form##ge)
SIMD_UNARY(abs)
SIMD_UNARY(absss)
SIMD_UNARY(neg)
SIMD_UNARY(negss)
SIMD_BINARY(add)
SIMD_BINARY(addss)
SIMD_BINARY(addus)
SIMD_BINARY(sub)
SIMD_BINARY(subss)
SIMD_BINARY(subus)
SIMD_BINARY(haddu)
SIMD_BOTH_SIGNS(absdiff)
SIMD_BOTH_SIGNS(avg)
SIMD_BOTH_SIGNS(min)
SIMD_BOTH_SIGNS(max)
SIMD_BOTH_SIGNS(sad)
SIMD_TESTS(cmp)
SIMD_TESTS(set)
