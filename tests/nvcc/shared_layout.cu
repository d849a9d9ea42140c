// Static and dynamic shared memory have one limit, so no kernel takes more static memory than
// nvcc's build of it. Arrays are still aligned for wide accesses where that needs no padding.
// REQUIRES: nvcc
// RUN: mkdir -p %t && cd %t && %python %S/Inputs/compare_resources.py %s
// RUN: %python %S/Inputs/compare_resources.py %s -DDYNAMIC
// RUN: %python %S/Inputs/compare_resources.py %s -G
// RUN: nvcc-open -arch=sm_90 -ptx %s -o - | FileCheck %s

template <typename T, int N> __device__ int use(T (&array)[N]) {
    array[threadIdx.x] = threadIdx.x;
    __syncthreads();
    return array[0] + array[1] + array[2] + array[N - 1] + array[N > 3 ? 3 : 0];
}

extern "C" __global__ void ragged(int *out) {
    __shared__ int a[5], b[5], c[5], d[5];
    *out = use(a) + use(b) + use(c) + use(d);
#ifdef DYNAMIC
    extern __shared__ int rest[];
    *out += rest[threadIdx.x];
#endif
}

// CHECK-LABEL: .entry after_a_flag
// CHECK-COUNT-2: ld.shared.v4
extern "C" __global__ void after_a_flag(int *out) {
    __shared__ char flags[3];
    __shared__ int tile[64], halo[66];
    __shared__ double sums[3];
    *out = use(flags) + use(tile) + use(halo) + use(sums);
}

#define ON_ONE_LINE                                                                                \
    __shared__ __align__(128) char a[130];                                                         \
    __shared__ int b[3];                                                                           \
    __shared__ __align__(64) char c[4];
extern "C" __global__ void from_a_macro(int *out) {
    ON_ONE_LINE
    *out = use(c) + use(b) + use(a);
}

// Kernels that share variables, one of them through a call.
__shared__ int common[7];
__shared__ short more[9];
__device__ __noinline__ int use_more() {
    return use(more);
}
extern "C" __global__ void first(int *out) {
    __shared__ int own[33];
    *out = use(own) + use(common);
}
extern "C" __global__ void second(int *out) {
    __shared__ int own[35];
    *out = use(common) + use_more() + use(own);
}

// The source's order fills the gap that the attributes leave.
extern "C" __global__ void by_hand(int *out) {
    __shared__ __align__(16) int a[5];
    __shared__ int filler[3];
    __shared__ __align__(16) int b[5];
    *out = use(b) + use(a) + use(filler);
}
