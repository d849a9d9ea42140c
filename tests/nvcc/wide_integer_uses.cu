// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// RUN: nvcc-open -w -std=c++11 -DFEW_HEADERS -cudart shared %s -o %t && ptxsim %t
// __int128 is an integer wherever C++ can use one, and long long beside it keeps its 64 bits.

#include "Inputs/check.cuh"

#include <type_traits>
#ifndef FEW_HEADERS
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <iostream>
static_assert(cuda::std::numeric_limits<__int128>::digits == 127);
#endif

typedef int ByMode __attribute__((mode(TI)));
constexpr __int128 big = (__int128)1 << 100;
enum class Wide : __int128 { none, some, many = big };
enum class Narrow : long long { none };

struct Field {
    __int128 v;
    __device__ Field(__int128 x) : v(x) {
    }
};
struct Count {
    long n;
    __device__ operator long() const {
        return n;
    }
};
struct Bits {
    __int128 low : 5, high : 100;
    unsigned __int128 middle : 64;
};
__device__ Bits stored = {-3, -(big >> 2), 7};

// T is deduced from arithmetic, so no typedef names it.
template <class T> __device__ int high_part(T, int a) {
    return (T)a * a * a >> (sizeof(T) * 4);
}
template <__int128 N> __device__ __int128 constant() {
    return N;
}
__device__ int overloaded(long long) {
    return 64;
}
__device__ int overloaded(__int128) {
    return 128;
}
__device__ int choose(__int128 value) {
    switch (value) {
    case 0: return 1;
    case big: return 2;
    case -big: return 3;
    default: return 4;
    }
}

__device__ void conversions(int one) {
    __int128 a = 1, b = 2, w = 40;
    (one ? a : b) = one ? w : 0;
    assert(a == 40 && (one ? w : 0.5) == 40.0);
    Field f = 5;
    __int128 x = Count{one};
    volatile unsigned __int128 kept = f.v + x + (__int128)(char *)16;
    assert(kept == 22 && (ByMode)one << 70 >> 69 == 2);
    assert(overloaded(w + one) == 128 && overloaded(1LL + one) == 64 && constant<big>() == big);
    assert(choose(one - 1) == 1 && choose(big * one) == 2 && choose(-big * one) == 3);
}

__device__ void unspelt_types(int one) {
    __int128 w = one;
    int large = one << 30;
    assert(high_part(w + 1, large) == 1 << 26 && high_part(1LL + one, 1 << 20) == 1 << 28);
    assert((int)((decltype(w + 1))large * large * large >> 64) == 1 << 26);
    assert((int)((decltype(1ULL + one))-one >> 60) == 15);
    assert((int)(((true ? large : w) << 70) >> 100) == 1);
    assert((int)((true ? -one : 0ULL) >> 60) == 15);
    assert((__int128)(Wide)(big * one) == big);
    assert((__int128)(Narrow)(big + one) == 1);
    unsigned long long divided = ~0ULL;
    assert((divided /= -one) == 1);
}

// The front end adds a cast of its own to each of these.
template <__int128 Field::*member> __device__ long high_of_member(const Field &field, long factor) {
    return field.*member * factor >> 64;
}
template <class T> __device__ long high_of_captures(T narrow) {
    const __int128 wide = narrow;
    return [=] { return (long)(wide * narrow >> 64); }();
}
__device__ void added_casts(long large) {
    typedef __int128 Alias;
    const long wanted = 1L << 60;
    __int128 x = large;
    long long narrow = -large;
    assert([=] { return (long)(x * large >> 64); }() == wanted);
    assert([=] { return (long)((unsigned long long)narrow >> 62); }() == 3);
    assert((long)((Alias{} + large) * large >> 64) == wanted);
    assert((long)((Alias){large} * large >> 64) == wanted);
    assert(high_of_captures<long long>(large) == wanted);
    auto deduced = Alias{};
    deduced = large;
    assert((long)(deduced * deduced >> 64) == wanted);
    unsigned by_mode __attribute__((mode(TI))) = large;
    assert((long)(by_mode * large >> 64) == wanted);
    assert(high_of_member<&Field::v>(x, large) == wanted);
    struct {
        __int128 part : 64;
    } field = {large};
    assert((long)(field.part * field.part >> 64) == wanted);
}

__device__ void bit_fields(int one) {
    Bits bits = stored;
    assert(bits.low == -3 && bits.high == -(big >> 2) && bits.middle == 7);
    bits.high += big >> 1, bits.middle -= 8 * one;
    assert((bits.low = 17 * one) == -15 && bits.high == big >> 2 && bits.middle == ~0ULL);
}

__global__ void check(int one, __int128 x, Wide e) {
    static_assert(!std::is_class<__int128>::value, "");
#ifndef FEW_HEADERS
    assert(cuda::std::numeric_limits<__int128>::max() > x);
    assert(cuda::std::is_signed<__int128>::value && cuda::std::is_integral<__int128>::value);
#endif
    assert(x == big + 1 && e == Wide::many);
    __int128 copy;
    asm("mov.b128 %0, %1;" : "=q"(copy) : "q"(x));
    assert(copy == x);
    conversions(one), unspelt_types(one), bit_fields(one), added_casts((long)one << 62);
}

int main() {
    check<<<1, 1>>>(1, big + 1, Wide::many);
    wait_for_device();
}
