// Half precision: __half and __half2, with their conversions, arithmetic, comparisons and shuffles.
#pragma once
#pragma clang system_header

#define __HALF_FUNCTION __device__ __forceinline__ __attribute__((nodebug))

struct __align__(2) __half {
    _Float16 __value;

    __half() = default;
    template <class T, class = decltype(_Float16(T()) + T())>
    __HALF_FUNCTION __half(T value) : __value(value) {
    }
    __HALF_FUNCTION operator float() const {
        return __value;
    }
    // As in CUDA, a value that does not fit is clamped, and a NaN is 0.
    template <class T,
              class = char[sizeof(T) < 4 && __is_integral(T) && !__is_same(T, bool) ? 1 : -1]>
    __HALF_FUNCTION operator T() const {
        const int most = (1 << (8 * sizeof(T) - __is_signed(T))) - 1;
        return min(max(__float2int_rz(__value), __is_signed(T) ? -most - 1 : 0), most);
    }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    __HALF_FUNCTION __half2(__half low, __half high) : x(low), y(high) {
    }
};

typedef __half half;
typedef __half2 half2;

#define __HALF_DEFINE(Result, name, parameters, ...)                                               \
    __HALF_FUNCTION Result name parameters {                                                       \
        return __VA_ARGS__;                                                                        \
    }
#define __HALF_BITS(To, name, From) __HALF_DEFINE(To, name, (From a), __builtin_bit_cast(To, a))

__HALF_BITS(short, __half_as_short, __half)
__HALF_BITS(unsigned short, __half_as_ushort, __half)
__HALF_BITS(__half, __short_as_half, short)
__HALF_BITS(__half, __ushort_as_half, unsigned short)
__HALF_BITS(unsigned, __nvopencc_bits, __half2)
__HALF_BITS(__half2, __nvopencc_half2, unsigned)

__HALF_DEFINE(__half, __float2half, (float a), a)
__HALF_DEFINE(__half, __float2half_rn, (float a), a)
__HALF_DEFINE(__half, __double2half, (double a), a)
__HALF_DEFINE(__half, __int2half_rn, (int a), a)
__HALF_DEFINE(float, __half2float, (__half a), a)
__HALF_DEFINE(int, __half2int_rn, (__half a), __float2int_rn(a))
__HALF_DEFINE(int, __half2int_rz, (__half a), __float2int_rz(a))
__HALF_DEFINE(__half2, make_half2, (__half x, __half y), {x, y})
__HALF_DEFINE(__half2, __halves2half2, (__half x, __half y), {x, y})
__HALF_DEFINE(__half2, __half2half2, (__half a), {a, a})
__HALF_DEFINE(__half2, __float2half2_rn, (float a), {a, a})
__HALF_DEFINE(__half2, __floats2half2_rn, (float x, float y), {x, y})
__HALF_DEFINE(__half2, __float22half2_rn, (float2 a), {a.x, a.y})
__HALF_DEFINE(float2, __half22float2, (__half2 a), {a.x, a.y})
__HALF_DEFINE(__half, __low2half, (__half2 a), a.x)
__HALF_DEFINE(__half, __high2half, (__half2 a), a.y)
__HALF_DEFINE(float, __low2float, (__half2 a), a.x)
__HALF_DEFINE(float, __high2float, (__half2 a), a.y)
__HALF_DEFINE(__half2, __lowhigh2highlow, (__half2 a), {a.y, a.x})

// PTX has an instruction for both halves of a pair.
#define __HALF_PAIRWISE(name, instruction)                                                         \
    __HALF_FUNCTION __half2 name(__half2 a, __half2 b) {                                           \
        unsigned result;                                                                           \
        asm(instruction ".f16x2 %0, %1, %2;"                                                       \
            : "=r"(result)                                                                         \
            : "r"(__nvopencc_bits(a)), "r"(__nvopencc_bits(b)));                                   \
        return __nvopencc_half2(result);                                                           \
    }
__HALF_PAIRWISE(__hadd2, "add")
__HALF_PAIRWISE(__hsub2, "sub")
__HALF_PAIRWISE(__hmul2, "mul")

__HALF_FUNCTION __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
    unsigned result;
    asm("fma.rn.f16x2 %0, %1, %2, %3;"
        : "=r"(result)
        : "r"(__nvopencc_bits(a)), "r"(__nvopencc_bits(b)), "r"(__nvopencc_bits(c)));
    return __nvopencc_half2(result);
}

__HALF_DEFINE(__half2, __h2div, (__half2 a, __half2 b),
              {a.x.__value / b.x.__value, a.y.__value / b.y.__value})
__HALF_DEFINE(__half, __hfma, (__half a, __half b, __half c),
              (_Float16)__builtin_fmaf16(a.__value, b.__value, c.__value))

#define __HALF_ARITHMETIC(sign, name, pairwise)                                                    \
    __HALF_DEFINE(__half, name, (__half a, __half b), a.__value sign b.__value)                    \
    __HALF_DEFINE(__half, operator sign, (__half a, __half b), name(a, b))                         \
    __HALF_DEFINE(__half &, operator sign##=, (__half & a, __half b), a = name(a, b))              \
    __HALF_DEFINE(__half2, operator sign, (__half2 a, __half2 b), pairwise(a, b))                  \
    __HALF_DEFINE(__half2 &, operator sign##=, (__half2 & a, __half2 b), a = pairwise(a, b))
__HALF_ARITHMETIC(+, __hadd, __hadd2)
__HALF_ARITHMETIC(-, __hsub, __hsub2)
__HALF_ARITHMETIC(*, __hmul, __hmul2)
__HALF_ARITHMETIC(/, __hdiv, __h2div)

#define __HALF_COMPARISON(sign, name)                                                              \
    __HALF_DEFINE(bool, name, (__half a, __half b), a.__value sign b.__value)                      \
    __HALF_DEFINE(bool, operator sign, (__half a, __half b), name(a, b))
__HALF_COMPARISON(==, __heq)
__HALF_COMPARISON(!=, __hneu)
__HALF_COMPARISON(<, __hlt)
__HALF_COMPARISON(<=, __hle)
__HALF_COMPARISON(>, __hgt)
__HALF_COMPARISON(>=, __hge)
__HALF_DEFINE(bool, __hne, (__half a, __half b), a<b || a> b)
__HALF_DEFINE(bool, __hisnan, (__half a), a != a)
__HALF_DEFINE(__half, __hmin, (__half a, __half b), fminf(a, b))
__HALF_DEFINE(__half, __hmax, (__half a, __half b), fmaxf(a, b))
__HALF_DEFINE(__half2, __hmin2, (__half2 a, __half2 b), {__hmin(a.x, b.x), __hmin(a.y, b.y)})
__HALF_DEFINE(__half2, __hmax2, (__half2 a, __half2 b), {__hmax(a.x, b.x), __hmax(a.y, b.y)})

#define __HALF_UNARY(name, pairwise, function)                                                     \
    __HALF_DEFINE(__half, name, (__half a), function(a.__value))                                   \
    __HALF_DEFINE(__half2, pairwise, (__half2 a), {name(a.x), name(a.y)})
__HALF_UNARY(__hneg, __hneg2, -)
__HALF_UNARY(__habs, __habs2, (_Float16)__builtin_fabsf16)
__HALF_UNARY(hsqrt, h2sqrt, sqrtf)
__HALF_UNARY(hrsqrt, h2rsqrt, rsqrtf)
__HALF_UNARY(hexp, h2exp, expf)
__HALF_UNARY(hexp2, h2exp2, exp2f)
__HALF_UNARY(hlog, h2log, logf)
__HALF_UNARY(hlog2, h2log2, log2f)
__HALF_UNARY(hsin, h2sin, sinf)
__HALF_UNARY(hcos, h2cos, cosf)
__HALF_UNARY(hfloor, h2floor, floorf)
__HALF_UNARY(hceil, h2ceil, ceilf)
__HALF_UNARY(htrunc, h2trunc, truncf)
__HALF_UNARY(hrint, h2rint, rintf)
__HALF_DEFINE(__half, operator-, (__half a), __hneg(a))
__HALF_DEFINE(__half2, operator-, (__half2 a), __hneg2(a))

#define __HALF_SHUFFLE(name)                                                                       \
    __HALF_DEFINE(__half2, name, (unsigned mask, __half2 a, int lane, int width = 32),             \
                  __nvopencc_half2(name(mask, __nvopencc_bits(a), lane, width)))                   \
    __HALF_DEFINE(__half, name, (unsigned mask, __half a, int lane, int width = 32),               \
                  __ushort_as_half(name(mask, (unsigned)__half_as_ushort(a), lane, width)))
__HALF_SHUFFLE(__shfl_sync)
__HALF_SHUFFLE(__shfl_up_sync)
__HALF_SHUFFLE(__shfl_down_sync)
__HALF_SHUFFLE(__shfl_xor_sync)

__HALF_DEFINE(__half, __ldg, (const __half *p), __ushort_as_half(__ldg((const unsigned short *)p)))
__HALF_DEFINE(__half2, __ldg, (const __half2 *p), __nvopencc_half2(__ldg((const unsigned *)p)))

__HALF_FUNCTION __half atomicAdd(__half *address, __half value) {
    unsigned short old;
    asm volatile("atom.add.noftz.f16 %0, [%1], %2;"
                 : "=h"(old)
                 : "l"(address), "h"(__half_as_ushort(value))
                 : "memory");
    return __ushort_as_half(old);
}

__HALF_FUNCTION __half2 atomicAdd(__half2 *address, __half2 value) {
    unsigned old;
    asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;"
                 : "=r"(old)
                 : "l"(address), "r"(__nvopencc_bits(value))
                 : "memory");
    return __nvopencc_half2(old);
}
