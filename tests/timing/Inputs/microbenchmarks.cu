// Latencies and rates, beside the figures that others have published for an H100. Their sources are
// in ir_tools/ptxsim/timing/parameters.h.
#include "known.cuh"

#include <algorithm>
#include <vector>

const int UNROLLED = 64, LINE_BYTES = 128, H100_SMS = 132;

__device__ long long first_start, last_end;
__device__ double sink;

// Each step is one instruction, whose input is the last one's result.
struct Ffma {
    using Value = float;
    static __device__ Value step(Value x) {
        return fmaf(x, x, 0.25f);
    }
};

struct Dfma {
    using Value = double;
    static __device__ Value step(Value x) {
        return fma(x, x, 0.25);
    }
};

struct Imad {
    using Value = unsigned;
    static __device__ Value step(Value x) {
        return x * x + 3;
    }
};

struct Shift {
    using Value = unsigned;
    static __device__ Value step(Value x) {
        return __funnelshift_l(x, x, x);
    }
};

struct Exp2 {
    using Value = float;
    static __device__ Value step(Value x) {
        asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
        return x;
    }
};

struct Shuffle {
    using Value = unsigned;
    static __device__ Value step(Value x) {
        return __shfl_xor_sync(~0u, x, 1);
    }
};

// One block runs CHAINS independent chains in each thread.
template <typename Step, int CHAINS> __global__ void chains(int trips, int zero) {
    typename Step::Value values[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        values[chain] = threadIdx.x * zero + chain + zero;
    __syncthreads();
    long long start = clock64();
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++)
#pragma unroll
        for (int step = 0; step < 4 * UNROLLED; step++)
            values[step % CHAINS] = Step::step(values[step % CHAINS]);
    typename Step::Value sum = 0;
    for (int chain = 0; chain < CHAINS; chain++)
        sum += values[chain];
    if (__syncthreads_or(sum == 12345))
        sink = sum;
    if (threadIdx.x == 0)
        first_start = start, last_end = clock64();
}

// The difference between a longer and a shorter run leaves out all but the loop.
template <typename Launch> double cycles_per_trip(int trips, Launch launch) {
    long long cycles[2];
    launch(trips); // Warms the caches.
    for (int run = 0; run < 2; run++) {
        long long start, end;
        launch((run + 1) * trips);
        CUDA_CHECK(cudaMemcpyFromSymbol(&start, first_start, sizeof start));
        CUDA_CHECK(cudaMemcpyFromSymbol(&end, last_end, sizeof end));
        cycles[run] = end - start;
    }
    return (double)(cycles[1] - cycles[0]) / trips;
}

template <typename Step> double latency() {
    return cycles_per_trip(2, [](int trips) { chains<Step, 1><<<1, 32>>>(trips, 0); }) /
           (4 * UNROLLED);
}

// Results each cycle, in one SM.
template <typename Step> double rate(int threads = 512) {
    auto launch = [=](int trips) { chains<Step, 4><<<1, threads>>>(trips, 0); };
    return 4 * UNROLLED * threads / cycles_per_trip(2, launch);
}

// Each lane reads words that are `stride` apart from its neighbour's. With IS_CHAIN, each word
// holds its own address, so a load waits for the last one.
template <bool IS_CHAIN> __global__ void read_shared(int trips, int stride) {
    __shared__ unsigned words[32 * 33 + UNROLLED];
    for (int index = threadIdx.x; index < 32 * 33 + UNROLLED; index += blockDim.x)
        words[index] = __cvta_generic_to_shared(&words[index]);
    unsigned address = __cvta_generic_to_shared(&words[threadIdx.x % 32 * stride]), sum = 0;
    __syncthreads();
    long long start = clock64();
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++)
#pragma unroll
        for (int step = 0; step < UNROLLED; step++) {
            unsigned word, from = IS_CHAIN ? address : address + 4 * step;
            asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(word) : "r"(from));
            if (IS_CHAIN)
                address = word;
            else
                sum += word;
        }
    if (__syncthreads_or(sum + address == 1))
        sink = sum;
    if (threadIdx.x == 0)
        first_start = start, last_end = clock64();
}

double cycles_per_shared_load(int stride) {
    const int warps = 16;
    auto launch = [=](int trips) { read_shared<false><<<1, 32 * warps>>>(trips, stride); };
    return cycles_per_trip(2, launch) / UNROLLED / warps;
}

__device__ void **position; // A run goes on where the last one stopped.

template <bool USES_L1> __global__ void chase_pointers(int trips) {
    void **next = position;
    long long start = clock64();
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++)
#pragma unroll
        for (int step = 0; step < UNROLLED; step++)
            if (USES_L1)
                asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(next));
            else
                asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(next));
    position = next;
    first_start = start, last_end = clock64();
}

// The pointers form one random ring, with a line for each.
template <bool USES_L1> double load_latency(size_t lines, int trips, bool is_cold) {
    const size_t pitch = LINE_BYTES / sizeof(void *);
    void **ring = allocate_zeros<void *>(lines * pitch);
    std::vector<size_t> order(lines);
    for (size_t index = 0; index < lines; index++) {
        order[index] = index;
        std::swap(order[index], order[rand() % (index + 1)]);
    }
    std::vector<void *> pointers(lines * pitch);
    for (size_t index = 0; index < lines; index++)
        pointers[order[index] * pitch] = ring + order[(index + 1) % lines] * pitch;
    CUDA_CHECK(cudaMemcpy(ring, pointers.data(), lines * LINE_BYTES, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpyToSymbol(position, &ring, sizeof ring));
    if (is_cold)
        flush_l2();
    return cycles_per_trip(trips, [](int count) { chase_pointers<USES_L1><<<1, 1>>>(count); }) /
           UNROLLED;
}

__global__ void copy(float4 *to, const float4 *from) {
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    to[index] = from[index];
}

// Every block reads the same array, which fits L2, and starts at its own place in it.
__global__ void read_l2(const float4 *array, unsigned count, int trips) {
    float sum = 0;
#pragma unroll 4
    for (int trip = 0; trip < trips; trip++) {
        float4 value = __ldcg(&array[((blockIdx.x + trip) * blockDim.x + threadIdx.x) % count]);
        sum += value.x + value.y + value.z + value.w;
    }
    if (sum == 1)
        sink = sum;
}

// As if the device had as many SMs as an H100.
double gigabytes_per_second(double bytes, double seconds) {
    return bytes / seconds / 1e9 * H100_SMS / device.multiProcessorCount;
}

double copy_bandwidth() {
    int blocks = device.multiProcessorCount * (is_full_size ? 2048 : 128);
    size_t count = (size_t)blocks * 256;
    float4 *from = allocate_zeros<float4>(count), *to = allocate_zeros<float4>(count);
    double seconds = seconds_of([&] { copy<<<blocks, 256>>>(to, from); });
    return gigabytes_per_second(2.0 * count * sizeof(float4), seconds);
}

double l2_bandwidth() {
    int blocks = device.multiProcessorCount * 8, trips = is_full_size ? 4096 : 128;
    unsigned count = device.l2CacheSize / 8 / sizeof(float4) / 256 * 256;
    float4 *array = allocate_zeros<float4>(count);
    double seconds = seconds_of([&] { read_l2<<<blocks, 256>>>(array, count, trips); });
    return gigabytes_per_second((double)blocks * 256 * trips * sizeof(float4), seconds);
}

int main(int argc, char **argv) {
    start(argc, argv);
    expect_published("FFMA latency, cycles", latency<Ffma>(), 4);
    expect_published("IMAD latency, cycles", latency<Imad>(), 4);
    expect_published("DFMA latency, cycles", latency<Dfma>(), 8);
    expect_published("MUFU latency, cycles", latency<Exp2>(), 17);
    expect_published("shuffle latency, cycles", latency<Shuffle>(), 26);

    expect_published("FFMA results a cycle", rate<Ffma>(), 128);
    expect_published("DFMA results a cycle", rate<Dfma>(), 64);
    expect_published("IMAD results a cycle", rate<Imad>(), 64);
    expect_published("shift results a cycle", rate<Shift>(), 64);
    expect_published("MUFU results a cycle", rate<Exp2>(), 16);
    expect_published("shuffle results a cycle", rate<Shuffle>(1024), 32);

    auto chain = [](int trips) { read_shared<true><<<1, 32>>>(trips, 1); };
    expect_published("shared latency, cycles", cycles_per_trip(2, chain) / UNROLLED, 23);
    expect_published("L1 latency, cycles", load_latency<true>(UNROLLED, 4, false), 39);
    expect_published("L2 latency, cycles", load_latency<false>(16 * UNROLLED, 16, false), 283);
    expect_published("DRAM latency, cycles", load_latency<false>(64 * UNROLLED, 16, true), 683);

    expect_published("shared load, broadcast, cycles", cycles_per_shared_load(0), 1);
    expect_published("shared load, stride 1, cycles", cycles_per_shared_load(1), 1);
    expect_published("shared load, stride 2, cycles", cycles_per_shared_load(2), 2);
    expect_published("shared load, stride 8, cycles", cycles_per_shared_load(8), 8);
    expect_published("shared load, stride 32, cycles", cycles_per_shared_load(32), 32);
    expect_published("shared load, stride 33, cycles", cycles_per_shared_load(33), 1);

    expect_published("copy, GB/s", copy_bandwidth(), 0.91 * 3350);
    expect_published("L2 reads, GB/s", l2_bandwidth(), 4500 * 1.98);
    return failures;
}
