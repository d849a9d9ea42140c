// REQUIRES: nvcc
// RUN: nvcc-open -arch=sm_90 -ptx %s -o - | FileCheck %s
// The toolkit writes half precision as inline PTX, which is optimized like any arithmetic.
#include <cuda_fp16.h>

// CHECK-LABEL: .entry repeated(
// CHECK-COUNT-1: mul.f16
// CHECK-NOT: mul.f16
extern "C" __global__ void repeated(__half *out, __half a, __half b) {
    out[0] = __hmul(a, b);
    __syncthreads();
    out[threadIdx.x] = __hmul(a, b);
}

// CHECK-LABEL: .entry invariant(
// CHECK: mul.f16
// CHECK: [[LOOP:\$L[0-9]+]]:
// CHECK-NOT: mul.f16
// CHECK: add.f16
// CHECK-NOT: mul.f16
// CHECK: bra{{.*}} [[LOOP]];
extern "C" __global__ void invariant(__half *out, __half a, __half b, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = __hadd(out[i], __hmul(a, b));
}

// The load that it surrounds is made once.
// CHECK-LABEL: .entry relaxed(
// CHECK: ld.global
// CHECK: atom.relaxed.gpu.global.add.u32
// CHECK-NOT: ld.global
// CHECK: atom.acquire.gpu.global.add.u32
// CHECK: ld.global
extern "C" __global__ void relaxed(int *p) {
    int sum = p[0] + __nv_atomic_fetch_add(p + 1, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    sum *= p[0];
    sum += __nv_atomic_fetch_add(p + 1, 1, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
    p[2] = sum * p[0];
}
