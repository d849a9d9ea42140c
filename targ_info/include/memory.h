// Address spaces, and loads and stores with a cache hint.
#pragma once

#define ADDRESS_SPACE(Name, name)                                                                  \
    size_t __nv_cvta_generic_to_##name##_impl(const void *p);                                      \
    void *__nv_cvta_##name##_to_generic_impl(size_t address);                                      \
    FORWARD(unsigned, __is##Name, (const void *p), __nv_is##Name##_impl((void *)p))                \
    FORWARD(size_t, __cvta_generic_to_##name, (const void *p),                                     \
            __nv_cvta_generic_to_##name##_impl(p))                                                 \
    FORWARD(void *, __cvta_##name##_to_generic, (size_t address),                                  \
            __nv_cvta_##name##_to_generic_impl(address))
ADDRESS_SPACE(Global, global)
ADDRESS_SPACE(Shared, shared)
ADDRESS_SPACE(Constant, constant)
ADDRESS_SPACE(Local, local)
FORWARD(unsigned, __isGridConstant, (const void *p), __nv_isGridConstant_impl((void *)p))
FORWARD(unsigned, __isClusterShared, (const void *p), __nv_isClusterShared_impl((void *)p))

// The library moves the bytes, so that each overload is short: there are hundreds.
#define CACHED_LOAD(name, T)                                                                       \
    OVERLOAD T name(const T *p) {                                                                  \
        T x;                                                                                       \
        name##_bytes(&x, p, sizeof x);                                                             \
        return x;                                                                                  \
    }
#define CACHED_STORE(name, T)                                                                      \
    OVERLOAD void name(T *p, T x) {                                                                \
        name##_bytes(p, &x, sizeof x);                                                             \
    }
#define CACHED_INTEGERS(DEFINE, name, T, vector, unsigned_vector)                                  \
    DEFINE(name, signed T)                                                                         \
    DEFINE(name, unsigned T) DEFINE(name, vector##2) DEFINE(name, unsigned_vector##2)
// clang-format off
#define CACHED(DEFINE, name)                                                                       \
    void name##_bytes(void *to, const void *from, int size);                                       \
    CACHED_INTEGERS(DEFINE, name, char, char, uchar)                                               \
    CACHED_INTEGERS(DEFINE, name, short, short, ushort)                                            \
    CACHED_INTEGERS(DEFINE, name, int, int, uint)                                                  \
    CACHED_INTEGERS(DEFINE, name, long long, longlong, ulonglong)                                  \
    DEFINE(name, char) DEFINE(name, long) DEFINE(name, unsigned long)                              \
    DEFINE(name, char4) DEFINE(name, uchar4) DEFINE(name, short4) DEFINE(name, ushort4)            \
    DEFINE(name, int4) DEFINE(name, uint4)                                                         \
    DEFINE(name, float) DEFINE(name, float2) DEFINE(name, float4)                                  \
    DEFINE(name, double) DEFINE(name, double2)
// clang-format on
CACHED(CACHED_LOAD, __ldg)
CACHED(CACHED_LOAD, __ldca)
CACHED(CACHED_LOAD, __ldcg)
CACHED(CACHED_LOAD, __ldcs)
CACHED(CACHED_LOAD, __ldlu)
CACHED(CACHED_LOAD, __ldcv)
CACHED(CACHED_STORE, __stwb)
CACHED(CACHED_STORE, __stcg)
CACHED(CACHED_STORE, __stcs)
CACHED(CACHED_STORE, __stwt)
