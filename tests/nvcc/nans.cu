// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// RUN: nvcc-open -w -std=c++20 -Xopencc=-O0 -cudart shared %s -o %t && ptxsim %t
// RUN: not nvcc-open -w -std=c++20 -DREFUSED -ptx %s -o %t.ptx 2>&1 | FileCheck %s
// A constant NaN keeps its sign and payload, however the front end has folded it.

#include "Inputs/check.cuh"

#include <cuda/std/bit>
#include <cuda/std/limits>
#include <limits>

static_assert(std::numeric_limits<float>::quiet_NaN() != std::numeric_limits<float>::quiet_NaN());

__device__ float floats[] = {-__builtin_nanf("0x12"), 1.7e29f, NAN, __builtin_nansf("")};
__device__ double doubles[] = {-__builtin_nan("0x123456789"), __builtin_nans("1")};

static_assert([] { return sizeof(long long) == 8; }(), "");

__host__ __device__ constexpr float negated_if_nan(float x) {
    return x != x ? -x : x;
}

__global__ void constants(float *f, double *d) {
    f[0] = cuda::std::bit_cast<float>(0xffffffffu);
    constexpr float negative = -__builtin_nanf("");
    f[1] = negative, f[2] = negated_if_nan(negative);
    f[3] = cuda::std::numeric_limits<float>::signaling_NaN();
    f[4] = (float)__builtin_nan("0xffffffff");
    constexpr float2 pair = cuda::std::bit_cast<float2>(0xffc00005'7fc00006ul);
    f[5] = pair.y;
    for (int index = 0; index < 4; index++)
        f[6 + index] = floats[index];
    d[0] = cuda::std::bit_cast<double>(~0ul), d[1] = negative;
    d[2] = doubles[0], d[3] = doubles[1];
}

#ifdef REFUSED
__global__ void refused(double *d) {
    struct Box {
        double value;
    };
    // CHECK: nans.cu:[[@LINE+1]]: error: nvopencc cannot tell the sign and payload
    *d = cuda::std::bit_cast<Box>(~0ul).value;
}
#endif

int main() {
    const unsigned words[] = {0xffffffff, 0xffc00000, 0x7fc00000, 0x7fa00000, 0x7fc00007,
                              0xffc00005, 0xffc00012, 0x7009532d, 0x7fc00000, 0x7fa00000};
    const unsigned long longs[] = {~0ul, 0xfff8000000000000, 0xfff8000123456789,
                                   0x7ff0000000000001};
    unsigned *f = managed<unsigned>(10);
    unsigned long *d = managed<unsigned long>(4);
    constants<<<1, 1>>>((float *)f, (double *)d);
    wait_for_device();
    for (int index = 0; index < 10; index++)
        assert(f[index] == words[index] || !printf("%d: %x\n", index, f[index]));
    for (int index = 0; index < 4; index++)
        assert(d[index] == longs[index] || !printf("%d: %lx\n", index, d[index]));
}
