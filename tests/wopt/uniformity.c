// What the uniformity analysis says of each kind of value, seen in the remarks on branches.
// RUN: nvopencc -TARG:compute_90 --remarks=uniformity %s -o %t.ptx 2>&1 | sort -t: -k2,2n -s \
// RUN:     | FileCheck %s
// RUN: FileCheck --check-prefix=PTX %s < %t.ptx
// RUN: nvopencc -TARG:compute_90 -WOPT:uniformity=off %s -o - | not grep '@.*bra.uni'

// A volatile store keeps its branch from becoming a select or a guard.
#define MARK(number) (((volatile int *)out)[number] = number)
#define BRANCH_ON(test)                                                                            \
    if (test)                                                                                      \
    MARK(__LINE__)

__constant__ int bank[8];

// PTX-LABEL: .entry data(
// PTX-COUNT-3: @{{.*}} bra.uni
// PTX-NOT: @{{.*}} bra.uni
__global__ void data(int *out, int n) {
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the grid [
    BRANCH_ON(n * blockDim.x > 100);
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
    BRANCH_ON(bank[blockIdx.x] > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32 == n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.x
    BRANCH_ON(bank[threadIdx.x] > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on memory that can change
    BRANCH_ON(out[n] > 0);
}

// PTX-LABEL: .entry memory(
__global__ void memory(int *out, const int *__restrict__ in, int n) {
    int own[32] = {threadIdx.x, 1, 2, 3};
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
    BRANCH_ON(in[blockIdx.x]);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on local memory
    BRANCH_ON(own[n]);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on a built-in function's result
    BRANCH_ON(atomicAdd(out, 1));
}

__global__ void joins(int *out, int n) {
    int by_block = 1, by_thread = 1;
    if (threadIdx.x < n) {
        // The join of a uniform branch stays uniform inside a divergent arm.
        if (blockIdx.x < n)
            by_block = bank[0], MARK(0);
        // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
        BRANCH_ON(by_block > n);
        by_thread = bank[1];
    }
    MARK(1);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.x
    BRANCH_ON(by_thread > n);
}

// The loop's own test stays plain, for ptxas to unroll by.
// PTX-LABEL: .entry trips(
// PTX: @{{.*}} bra.uni
// PTX-NOT: @{{.*}} bra.uni
__global__ void trips(int *out, int n) {
    int count = 0;
    do {
        // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the grid [
        BRANCH_ON(bank[count] > n);
        count++;
    } while (((volatile int *)out)[threadIdx.x]);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on memory that can change
    BRANCH_ON(count > n);
}

// PTX-LABEL: .entry unrollable(
// PTX-NOT: @{{.*}} bra.uni
__global__ void unrollable(int *out, int n) {
    int count = 0;
    do
        __syncthreads();
    while (++count < n);
}

// Each lane waits at the __syncwarp on a trip of its own, and then all go on together. A `.uni` on
// the next branch would be a false promise.
// PTX-LABEL: .entry out_of_step(
// PTX-NOT: @{{.*}} bra.uni
// RUN: ptxsim --kernel out_of_step --block 32 %t.ptx 'u32[128]'
// RUN: nvopencc -TARG:compute_90 -WOPT:uniform_everywhere %s -o %t.all.ptx
// RUN: not ptxsim --kernel out_of_step --block 32 %t.all.ptx 'u32[128]' 2>&1 | grep diverges
__global__ void out_of_step(int *out) {
#pragma unroll 1
    for (int trip = 0; trip < 32; trip++) {
        if (trip * 3 % 32 == threadIdx.x)
            __syncwarp();
        // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the grid, once lanes that diverged have met
        BRANCH_ON(trip > 3);
    }
}

// PTX-LABEL: .entry two_entries(
__global__ void two_entries(int *out, int n) {
    int count = 0;
    if (threadIdx.x & 1)
        goto inside;
    do {
        count += 3, MARK(0);
    inside:
        // CHECK: :[[#@LINE+1]]:{{.*}} may diverge
        BRANCH_ON(count & 1);
        // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
        BRANCH_ON(blockIdx.x);
    } while (++count < n);
}

__global__ void lanes(int *out, int n) {
    int t = threadIdx.x;
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
    BRANCH_ON(__syncthreads_or(t == n));
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(__any_sync(~0u, t == n));
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(__reduce_add_sync(~0u, t) > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(__shfl_sync(~0u, t, 0) > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on what other lanes do
    BRANCH_ON(__shfl_sync(~0u, t, 0, 16) > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on what other lanes do
    BRANCH_ON(__shfl_sync(~0u, t, n) > n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on what other lanes do
    BRANCH_ON(__activemask() & 1);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.x
    BRANCH_ON(__any_sync(t & 16 ? 0xffff0000 : 0xffff, t == n));
}

// Launch bounds allow a block of 48 by 2.
// RUN: ptxsim --kernel bounded --block 48,2 %t.all.ptx 'u32[256]'
__global__ void __launch_bounds__(96) bounded(int *out) {
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.x
    BRANCH_ON(threadIdx.x < 32);
}

__global__ void __block_size__((64, 2, 1)) whole_rows(int *out, int n) {
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(threadIdx.x / 32 + threadIdx.y == n);
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(threadIdx.x < 32);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge
    BRANCH_ON(threadIdx.x <= 32);
}

__global__ void __block_size__((48, 2, 2)) whole_planes(int *out, int n) {
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the warp [
    BRANCH_ON(threadIdx.z == n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.y
    BRANCH_ON(threadIdx.y == n);
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on threadIdx.x
    BRANCH_ON(threadIdx.x < 32);
}

static __device__ __noinline__ void callee(int *out, int n) {
    // CHECK: :[[#@LINE+1]]:{{.*}} may diverge: it depends on an argument
    BRANCH_ON(n);
    // CHECK: :[[#@LINE+1]]:{{.*}} is uniform in the block [
    BRANCH_ON(blockIdx.x);
}

__global__ void caller(int *out) {
    callee(out, threadIdx.x);
}
