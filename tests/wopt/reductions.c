// RUN: nvopencc -TARG:compute_80 %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel whole_warp --block 32 %t.ptx 'u32[32]' | FileCheck %s --check-prefix=SUM
// RUN: nvopencc -TARG:compute_75 %s -o - | not grep redux

// CHECK-LABEL: .entry whole_warp(
// CHECK-NOT: shfl
// CHECK: redux.sync.add
// SUM-COUNT-32: 496
__global__ void whole_warp(int *out) {
    int sum = threadIdx.x;
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry half_warps(
// CHECK-NOT: redux
// CHECK: ret;
__global__ void half_warps(int *out) {
    int sum = threadIdx.x;
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance, 16);
    out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry step_is_used(
// CHECK-NOT: redux
// CHECK: ret;
__global__ void step_is_used(int *out) {
    int sum = threadIdx.x;
    for (int distance = 16; distance; distance /= 2)
        out[distance] = sum += __shfl_xor_sync(~0u, sum, distance);
}
