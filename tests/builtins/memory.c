// RUN: %S/Inputs/run %s %t
// RUN: FileCheck %s < %t-O2.ptx
// Atomic functions, accesses with a cache hint, and address spaces.

#include "Inputs/check.h"

// CHECK-DAG: atom.cta.shared.add.u32
// CHECK-DAG: atom.sys.global.max.s64
// CHECK-DAG: ld.global.nc.v4.u32
// CHECK-DAG: st{{(.global)?}}.wt.u64

static __device__ __align__(16) char global[16];
static __shared__ __align__(16) char shared[16];
static __constant__ int constant = 5;

#define STEP(call, old, new) CHECK(call == old && *(volatile __typeof__(*p) *)p == new)

#define CHECK_SCOPE(scope, memory)                                                                 \
    do {                                                                                           \
        {                                                                                          \
            int *p = (int *)memory;                                                                \
            *p = 6;                                                                                \
            STEP(atomicAdd##scope(p, 3), 6, 9);                                                    \
            STEP(atomicSub##scope(p, 4), 9, 5);                                                    \
            STEP(atomicMin##scope(p, -1), 5, -1);                                                  \
            STEP(atomicAnd##scope(p, 12), -1, 12);                                                 \
            STEP(atomicOr##scope(p, 5), 12, 13);                                                   \
            STEP(atomicXor##scope(p, 3), 13, 14);                                                  \
            STEP(atomicCAS##scope(p, 1, 2), 14, 14);                                               \
            STEP(atomicCAS##scope(p, 14, 2), 14, 2);                                               \
        }                                                                                          \
        {                                                                                          \
            unsigned *p = (unsigned *)memory;                                                      \
            STEP(atomicInc##scope(p, 2), 2, 0);                                                    \
            STEP(atomicDec##scope(p, 7), 0, 7);                                                    \
            STEP(atomicMax##scope(p, -1), 7, ~0u);                                                 \
        }                                                                                          \
        {                                                                                          \
            long long *p = (long long *)memory;                                                    \
            *p = -1;                                                                               \
            STEP(atomicMax##scope(p, 1ll << 40), -1, 1ll << 40);                                   \
        }                                                                                          \
        {                                                                                          \
            float *p = (float *)memory;                                                            \
            STEP(atomicExch##scope(p, 1.5f), 0, 1.5f);                                             \
            STEP(atomicAdd##scope(p, 1), 1.5f, 2.5f);                                              \
        }                                                                                          \
        {                                                                                          \
            double *p = (double *)memory;                                                          \
            *p = 0.25;                                                                             \
            STEP(atomicAdd##scope(p, 1), 0.25, 1.25);                                              \
        }                                                                                          \
    } while (0)

#define CHECK_HINTS(T, load, store, ...)                                                           \
    do {                                                                                           \
        T value = {__VA_ARGS__}, back;                                                             \
        store((T *)global, value);                                                                 \
        back = load((const T *)global);                                                            \
        CHECK(memcmp((char *)&back, (char *)&value, sizeof value) == 0);                           \
    } while (0)

static __device__ float4 table = {1, 2, 3, 4};

int main(void) {
    CHECK_SCOPE(, global);
    CHECK_SCOPE(_block, shared);
    CHECK_SCOPE(_system, global);

    CHECK_HINTS(signed char, __ldca, __stwb, -3);
    CHECK_HINTS(uchar2, __ldcg, __stcg, 200, 1);
    CHECK_HINTS(float, __ldcs, __stcs, 0.3f);
    CHECK_HINTS(int2, __ldlu, __stwt, -1, 2);
    CHECK_HINTS(double2, __ldcv, __stwb, 0.1, 0.2);
    CHECK(__ldg(&table).z == 3 && __ldg(&table.y) == 2);

    int local;
    void *pointers[] = {global, shared, &constant, &local};
    for (int space = 0; space < OPAQUE(4); space++) {
        void *p = pointers[space];
        CHECK(__isGlobal(p) + 2 * __isShared(p) + 4 * __isConstant(p) + 8 * __isLocal(p) ==
              1u << space);
    }
    CHECK(__cvta_shared_to_generic(OPAQUE(__cvta_generic_to_shared(shared)) + 3) == shared + 3);
    CHECK(*(int *)__cvta_constant_to_generic(OPAQUE(__cvta_generic_to_constant(&constant))) == 5);
    return 0;
}
