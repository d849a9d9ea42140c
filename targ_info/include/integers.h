// Integer, bit and SIMD functions.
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

long labs(long x);
int __hadd(int a, int b);
int __rhadd(int a, int b);
unsigned __uhadd(unsigned a, unsigned b);
unsigned __urhadd(unsigned a, unsigned b);
int __ffs(int x);
int __ffsll(long long x);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
int __double2hiint(double x);
int __double2loint(double x);
double __hiloint2double(int high, int low);
unsigned short __nv_bswap16_impl(unsigned short x);
unsigned __nv_bswap32_impl(unsigned x);
unsigned long long __nv_bswap64_impl(unsigned long long x);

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

// On two halves or four bytes of a word.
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
