// RUN: nvopencc -TARG:compute_80 %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel whole_warp --block 32 %t.ptx 'u32[32]' | FileCheck %s --check-prefix=SUM
// RUN: ptxsim --kernel broadcast --block 32 %t.ptx 'u32[32]' | FileCheck %s --check-prefix=SUM
// RUN: ptxsim --kernel first_lane --block 64 %t.ptx 'u32[2]' | FileCheck %s --check-prefix=ROWS
// RUN: ptxsim --kernel first_lane --block 16,2 %t.ptx 'u32[2]' | FileCheck %s --check-prefix=HALVES
// RUN: ptxsim --kernel by_rank --block 8,2,4 %t.ptx 'u32[2]' | FileCheck %s --check-prefix=RANK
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

static inline int sum_down(int sum) {
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    return sum;
}

// CHECK-LABEL: .entry broadcast(
// CHECK-NOT: shfl.sync.down
// CHECK: redux.sync.add
// CHECK-NOT: shfl.sync.down
__global__ void broadcast(int *out) {
    out[threadIdx.x] = __shfl_sync(~0u, sum_down(threadIdx.x), 0);
}

// In a block of half rows lane 16 stores too, and what it has is not the warp's sum.
// CHECK-LABEL: .entry first_lane(
// CHECK: redux.sync.add
// ROWS: 497 1521
// HALVES: 497 753
__global__ void first_lane(int *out) {
    int sum = sum_down(threadIdx.x + threadIdx.y * 16) + 1;
    if (threadIdx.x % 32 == 0)
        out[threadIdx.x / 32 + threadIdx.y] = sum;
}

// CHECK-LABEL: .entry other_lanes(
// CHECK-NOT: redux
// CHECK: ret;
__global__ void other_lanes(int *out) {
    int sum = sum_down(threadIdx.x);
    if (threadIdx.x % 16 == 0)
        out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry by_rank(
// CHECK-NOT: shfl
// CHECK: redux.sync.add
// CHECK-NOT: shfl
// CHECK: ret;
// RANK: 496 1520
__global__ void by_rank(int *out) {
    unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int sum = sum_down(rank);
    if (rank % 32 == 0)
        out[rank / 32] = sum;
}

// CHECK-LABEL: .entry by_column(
// CHECK-NOT: redux
// CHECK: ret;
__global__ void by_column(int *out) {
    unsigned place = (threadIdx.z * blockDim.x + threadIdx.x) * blockDim.y + threadIdx.y;
    int sum = sum_down(place);
    if (place % 32 == 0)
        out[place / 32] = sum;
}
