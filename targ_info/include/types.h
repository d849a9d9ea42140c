// CUDA's vector types, with their make_ functions.
#pragma once

typedef unsigned long size_t;
typedef long ptrdiff_t;
#ifndef FOR_CXX
typedef int wchar_t;
#endif

#ifdef FOR_LOWERED_CODE
#define MAKER(...)
#else
#define MAKER(name, parameters, ...)                                                               \
    INLINE name make_##name parameters {                                                           \
        return (name){__VA_ARGS__};                                                                \
    }
#endif

#define VECTOR_TYPE(name, alignment, members, ...)                                                 \
    struct __attribute__((aligned(alignment))) name {                                              \
        members;                                                                                   \
    };                                                                                             \
    typedef struct name name;                                                                      \
    MAKER(name, __VA_ARGS__)

#define LIST(...) __VA_ARGS__
#define VECTOR_OF_4(name, T, alignment)                                                            \
    VECTOR_TYPE(name, alignment, LIST(T x, y, z, w), (T x, T y, T z, T w), x, y, z, w)
#define VECTORS(name, T, size)                                                                     \
    VECTOR_TYPE(name##1, size, T x, (T x), x)                                                      \
    VECTOR_TYPE(name##2, 2 * size, LIST(T x, y), (T x, T y), x, y)                                 \
    VECTOR_TYPE(name##3, size, LIST(T x, y, z), (T x, T y, T z), x, y, z)
#define NARROW_VECTORS(name, T, size) VECTORS(name, T, size) VECTOR_OF_4(name##4, T, 4 * size)
#define WIDE_VECTORS(name, T)                                                                      \
    VECTORS(name, T, sizeof(T))                                                                    \
    VECTOR_OF_4(name##4, T, 16)                                                                    \
    VECTOR_OF_4(name##4_16a, T, 16)                                                                \
    VECTOR_OF_4(name##4_32a, T, 32)

NARROW_VECTORS(char, signed char, 1)
NARROW_VECTORS(uchar, unsigned char, 1)
NARROW_VECTORS(short, short, 2)
NARROW_VECTORS(ushort, unsigned short, 2)
NARROW_VECTORS(int, int, 4)
NARROW_VECTORS(uint, unsigned, 4)
NARROW_VECTORS(float, float, 4)
WIDE_VECTORS(long, long)
WIDE_VECTORS(ulong, unsigned long)
WIDE_VECTORS(longlong, long long)
WIDE_VECTORS(ulonglong, unsigned long long)
WIDE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
#ifdef FOR_CXX
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
    }
    constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {
    }
    constexpr operator uint3() const {
        return {x, y, z};
    }
#endif
};
typedef struct dim3 dim3;
