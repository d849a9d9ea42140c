// CUDA C's names for integer and bit functions.
#pragma once

#define EXTREMES(Result, A, B, least, greatest)                                                    \
    OVERLOAD Result min(A a, B b) {                                                                \
        return least(a, b);                                                                        \
    }                                                                                              \
    OVERLOAD Result max(A a, B b) {                                                                \
        return greatest(a, b);                                                                     \
    }
// With operands of two types, the second is the one that both convert to.
#define MIXED_EXTREMES(A, B, least, greatest)                                                      \
    EXTREMES(B, B, B, least, greatest)                                                             \
    EXTREMES(B, A, B, least, greatest) EXTREMES(B, B, A, least, greatest)
EXTREMES(int, int, int, __ptx_min_s32, __ptx_max_s32)
EXTREMES(long, long, long, llmin, llmax)
EXTREMES(long long, long long, long long, llmin, llmax)
EXTREMES(float, float, float, fminf, fmaxf)
MIXED_EXTREMES(int, unsigned, umin, umax)
MIXED_EXTREMES(long, unsigned long, ullmin, ullmax)
MIXED_EXTREMES(long long, unsigned long long, ullmin, ullmax)
MIXED_EXTREMES(float, double, fmin, fmax)

#define MAGNITUDE(Result, T, function)                                                             \
    OVERLOAD Result abs(T x) {                                                                     \
        return function(x);                                                                        \
    }
MAGNITUDE(int, int, __ptx_abs_s32)
MAGNITUDE(int, unsigned, __ptx_abs_s32)
MAGNITUDE(long, long, labs)
MAGNITUDE(long long, long long, llabs)
MAGNITUDE(float, float, fabsf)
MAGNITUDE(double, double, fabs)

FORWARD(unsigned short, __nv_bswap16, (unsigned short x), __nv_bswap16_impl(x))
FORWARD(unsigned, __nv_bswap32, (unsigned x), __nv_bswap32_impl(x))
FORWARD(unsigned long long, __nv_bswap64, (unsigned long long x), __nv_bswap64_impl(x))
FORWARD(unsigned, __fns, (unsigned mask, unsigned base, int n), __nvvm_fns(mask, base, n))
FORWARD(unsigned, __funnelshift_l, (unsigned a, unsigned b, unsigned n), __ptx_shf_l_wrap(a, b, n))
FORWARD(unsigned, __funnelshift_r, (unsigned a, unsigned b, unsigned n), __ptx_shf_r_wrap(a, b, n))

#define DOT_PRODUCT(name, T, A, B, row)                                                            \
    OVERLOAD T name(T a, T b, T sum) {                                                             \
        return row(a, b, sum);                                                                     \
    }                                                                                              \
    OVERLOAD T name(A a, B b, T sum) {                                                             \
        return row(*(T *)&a, *(T *)&b, sum);                                                       \
    }
DOT_PRODUCT(__dp4a, int, char4, char4, __ptx_dp4a_s32)
DOT_PRODUCT(__dp4a, unsigned, uchar4, uchar4, __ptx_dp4a_u32)
DOT_PRODUCT(__dp2a_lo, int, short2, char4, __ptx_dp2a_lo_s32)
DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, uchar4, __ptx_dp2a_lo_u32)
DOT_PRODUCT(__dp2a_hi, int, short2, char4, __ptx_dp2a_hi_s32)
DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, uchar4, __ptx_dp2a_hi_u32)
