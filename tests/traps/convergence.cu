// Barriers and warp-wide operations must stay where all their threads meet.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

// The same divergent test on both sides of a barrier invites jump threading.
extern "C" __global__ void same_test_twice(int *out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    bool odd = t & 1;
    if (odd)
        tile[t] = 3 * t;
    __syncthreads();
    if (odd)
        out[t] = tile[t ^ 2];
}

// Likewise for a barrier that the compiler sees only as text.
extern "C" __global__ void barrier_in_asm(int *out) {
    bool odd = threadIdx.x & 1;
    if (odd)
        out[threadIdx.x] = 1;
    asm volatile("bar.sync 1, 64;" ::: "memory");
    if (odd)
        out[threadIdx.x - 1] = out[threadIdx.x ^ 32] + 1;
}

// Only lane 0 uses the shuffle, which must not sink to it.
extern "C" __global__ void sink(int *out) {
    int value = __shfl_sync(~0u, (int)threadIdx.x, 7);
    if (threadIdx.x == 0)
        out[0] = value;
}

// One read of the mask above the branch would report both arms' lanes.
extern "C" __global__ void merge(unsigned *out) {
    if (threadIdx.x & 1)
        out[threadIdx.x] = __activemask();
    else
        out[threadIdx.x] = __activemask() + 1;
}

// The test does not change in the loop, but it differs between lanes: no unswitching.
extern "C" __global__ void unswitch(int *out, volatile int *side, int trips) {
    int value = threadIdx.x;
    bool few = threadIdx.x < 5;
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        value = __shfl_xor_sync(~0u, value, 1);
        if (few) {
            side[threadIdx.x] = i;
            value++;
        }
        __syncthreads();
    }
    out[threadIdx.x] = value;
}

[[noreturn]] __device__ __noinline__ void die(int *flag) {
    *flag = 1;
    __trap();
    __builtin_unreachable();
}

// If ptxas thought that the call could return, it might reconverge after the barrier.
// PTX: .noreturn
extern "C" __global__ void no_return(int *out, const int *in, int *flag) {
    __shared__ int tile[64];
    int t = threadIdx.x, value = in[t];
    if (t & 1 && value < 0)
        die(flag);
    tile[t] = value;
    __syncthreads();
    if (tile[63 - t] < -5)
        die(flag + 1);
    out[t] = tile[63 - t];
}

int main() {
    Buffer<int> out(64, filled_with(0)), in(64, below(100)), side(32, filled_with(-1));
    run("same_test_twice", [&] { same_test_twice<<<1, 64>>>(out.device); });
    expect_equal("same_test_twice", out, [](int t) { return t & 1 ? 3 * (t ^ 2) : 0; });
    run("barrier_in_asm", [&] { barrier_in_asm<<<1, 64>>>(out.device); });
    expect_equal("barrier_in_asm", out, [](int t) { return t & 1 ? 1 : 2; });
    run("no_return", [&] { no_return<<<1, 64>>>(out.device, in.device, side.device); });
    expect_equal("no_return", out, [&](int t) { return in[63 - t]; });

    Buffer<int> lanes(32, filled_with(0));
    run("sink", [&] { sink<<<1, 32>>>(lanes.device); });
    expect_equal("sink", lanes, [](int t) { return t ? 0 : 7; });
    run("unswitch", [&] { unswitch<<<1, 32>>>(lanes.device, side.device, 1); });
    expect_equal("unswitch", lanes, [](int t) { return (t ^ 1) + (t < 5); });
    expect_equal("side", side, [](int t) { return t < 5 ? 0 : -1; });
    run("merge", [&] { merge<<<1, 32>>>((unsigned *)lanes.device); });
    expect_each("merge", lanes, [](int t, unsigned mask) {
        return t & 1 ? !(mask & 0x55555555) : !((mask - 1) & 0xaaaaaaaa);
    });
    return finish();
}
