// Each figure isolates one part of the model, by two launches that differ only there. The ranges
// are worked out from the model's parameters.
#include "known.cuh"

#include <cuda_pipeline.h>

__device__ float sink;
__device__ unsigned counters[1 << 16];
__constant__ float table[32];

template <int STEPS> __device__ float iterate(float x, float addend) {
#pragma unroll
    for (int step = 0; step < STEPS; step++)
        x = fmaf(x, x, addend);
    return x;
}

__global__ void choose_paths(int lanes_together) {
    float x = threadIdx.x;
#pragma unroll 1
    for (int trip = 0; trip < 8; trip++)
        if (threadIdx.x / lanes_together % 2)
            x = iterate<100>(x, 0.25f);
        else
#pragma unroll
            for (int step = 0; step < 100; step++)
                x = fmaf(x, -0.5f, x);
    sink = x;
}

// It is bound by latency unless many blocks share an SM.
__global__ void one_chain() {
    sink = iterate<1000>(threadIdx.x, 0.25f);
}

// Warp 0 works and then the others, so a barrier between makes them take turns.
__global__ void take_turns(bool has_barrier) {
    float x = threadIdx.x;
    if (threadIdx.x < 32)
        x = iterate<500>(x, 0.25f);
    if (has_barrier)
        __syncthreads();
    if (threadIdx.x >= 32)
        x = iterate<500>(x, 0.5f);
    sink = x;
}

template <int STEPS> __global__ void long_loop(int trips) {
    float x[4] = {(float)threadIdx.x, sink, sink + 1, sink + 2};
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++)
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            x[step % 4] = fmaf(x[step % 4], x[step % 4], 0.25f);
    sink = x[0] + x[1] + x[2] + x[3];
}

__global__ void count(unsigned mask) {
    atomicAdd(&counters[(blockIdx.x * blockDim.x + threadIdx.x) & mask], threadIdx.x);
}

__global__ void read_constants(int mask) {
    float sum = 0;
#pragma unroll 8
    for (int step = 0; step < 64; step++)
        sum += table[(threadIdx.x + step) & mask];
    sink = sum;
}

// At most AHEAD copies are still on their way when it goes on.
template <int AHEAD> __global__ void copy_ahead(const float4 *from) {
    __shared__ float4 stages[4][32];
#pragma unroll 1
    for (int trip = 0; trip < 64; trip++) {
        __pipeline_memcpy_async(&stages[trip % 4][threadIdx.x], &from[trip * 32 + threadIdx.x], 16);
        __pipeline_commit();
        __pipeline_wait_prior(AHEAD);
    }
    __pipeline_wait_prior(0);
    sink = stages[3][threadIdx.x].x;
}

__global__ void use_stack(int trips, int mask) {
    int words[64];
    for (int index = 0; index < 64; index++)
        words[index] = (index + 1) & mask;
    int index = 0;
    for (int trip = 0; trip < trips; trip++)
        index = words[index];
    sink = index;
}

int main(int argc, char **argv) {
    start(argc, argv);
    auto paths = [](int together) {
        return seconds_of([=] { choose_paths<<<1, 64>>>(together); });
    };
    expect_between("divergence", paths(16) / paths(32), 1.8, 2.1);

    CUDA_CHECK(
        cudaFuncSetAttribute(one_chain, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10));
    auto blocks = [](int shared_bytes) {
        return seconds_of(
            [=] { one_chain<<<8 * device.multiProcessorCount, 128, shared_bytes>>>(); });
    };
    expect_between("occupancy", blocks(200 << 10) / blocks(0), 3.3, 4.4);

    auto turns = [](bool waits) { return seconds_of([=] { take_turns<<<1, 64>>>(waits); }); };
    expect_between("barrier", turns(true) / turns(false), 1.8, 2.1);

    double long_one = seconds_of([] { long_loop<2048><<<1, 128>>>(16); });
    expect_between("fetch", long_one / seconds_of([] { long_loop<512><<<1, 128>>>(64); }), 1.5,
                   2.1);

    auto atomics = [](unsigned mask) { return seconds_of([=] { count<<<16, 256>>>(mask); }); };
    expect_between("atomics on one address", atomics(0) / atomics(0xffff), 20, 400);

    auto constants = [](int mask) { return seconds_of([=] { read_constants<<<1, 512>>>(mask); }); };
    expect_between("different constants", constants(31) / constants(0), 15, 32);

    float4 *from = allocate_zeros<float4>(64 * 32);
    double one = seconds_of([=] { copy_ahead<0><<<1, 32>>>(from); });
    expect_between("copies ahead", one / seconds_of([=] { copy_ahead<3><<<1, 32>>>(from); }), 3,
                   4.2);

    auto stack = [](int trips) { return seconds_of([=] { use_stack<<<1, 32>>>(trips, 63); }); };
    expect_between("local load, cycles", (stack(2000) - stack(1000)) * 1.98e9 / 1000, 39, 52);
    return failures;
}
