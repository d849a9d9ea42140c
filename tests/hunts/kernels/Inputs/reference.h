// What lets a host compiler build a generated kernel. host.c runs its threads as coroutines.
#pragma once

#include <stdint.h>
#include <string.h>

typedef struct {
    unsigned x, y, z;
} Triple;

extern Triple thread_index, block_index, block_size, grid_size;

// Each waits for the others. The first returns how many threads passed a true test, and the second
// the values that the lanes of the mask passed.
int meet_block(int test);
const uint64_t *meet_warp(unsigned mask, uint64_t value);

#ifdef REFERENCE

#define threadIdx thread_index
#define blockIdx block_index
#define blockDim block_size
#define gridDim grid_size

#define __global__
#define __device__
#define __shared__
#define __constant__
#define __forceinline__ inline
#define __noinline__

typedef struct __attribute__((aligned(8))) {
    unsigned x, y;
} uint2;
typedef struct __attribute__((aligned(16))) {
    unsigned x, y, z, w;
} uint4;
typedef struct __attribute__((aligned(16))) {
    float x, y, z, w;
} float4;

#define __syncthreads() ((void)meet_block(0))
#define __syncthreads_count(test) meet_block(test)
#define __syncthreads_or(test) (meet_block(test) != 0)
#define __syncwarp() ((void)meet_warp(~0u, 0))
#define __threadfence() ((void)0)

#define LANE (thread_index.x % 32)
#define __shfl_sync(mask, value, lane) ((__typeof__(value))meet_warp(mask, value)[(lane) % 32])
#define __shfl_xor_sync(mask, value, flip) __shfl_sync(mask, value, LANE ^ (flip))
#define __shfl_up_sync(mask, value, by) __shfl_sync(mask, value, LANE < (by) ? LANE : LANE - (by))
#define __shfl_down_sync(mask, value, by)                                                          \
    __shfl_sync(mask, value, LANE + (by) > 31 ? LANE : LANE + (by))
#define __any_sync(mask, test) (__ballot_sync(mask, test) != 0)
#define __all_sync(mask, test) (__ballot_sync(mask, test) == (mask))

static inline unsigned __ballot_sync(unsigned mask, int test) {
    const uint64_t *tests = meet_warp(mask, test != 0);
    unsigned ballot = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        ballot |= (unsigned)tests[lane] << lane;
    return ballot & mask;
}

#define ATOMIC(name, T, updated)                                                                   \
    static inline T name(T *address, T value) {                                                    \
        T old = *address;                                                                          \
        *address = updated;                                                                        \
        return old;                                                                                \
    }
ATOMIC(atomicAdd, unsigned, old + value)
ATOMIC(atomicXor, unsigned, old ^ value)
ATOMIC(atomicOr, unsigned, old | value)
ATOMIC(atomicMax, unsigned, old > value ? old : value)
ATOMIC(atomicMin, int, old < value ? old : value)
ATOMIC(atomicExch, unsigned, value)

static inline unsigned atomicCAS(unsigned *address, unsigned expected, unsigned value) {
    return *address == expected ? atomicExch(address, value) : *address;
}

static inline int __clz(int value) {
    return value ? __builtin_clz(value) : 32;
}

static inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned result = 0;
    for (int byte = 0; byte < 4; byte++)
        result |= (((uint64_t)high << 32 | low) >> 8 * (selector >> 4 * byte & 7) & 255)
                  << 8 * byte;
    return result;
}

#define __ldg(address) (*(address))
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __umulhi(a, b) ((unsigned)((uint64_t)(a) * (b) >> 32))
#define __mulhi(a, b) ((int)((int64_t)(a) * (b) >> 32))
#define fabsf __builtin_fabsf
#define sqrtf __builtin_sqrtf
#define sqrt __builtin_sqrt
#define sinf __builtin_sinf
#define cosf __builtin_cosf
#define floorf __builtin_floorf
#define fmaf __builtin_fmaf

#endif
