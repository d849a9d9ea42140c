// libcu++: atomics, a lock, barriers with asynchronous copies, and vocabulary types.
// REQUIRES: nvcc
// ptxas-open refuses mbarrier.
// RUN: env ONLY_PTXAS=1 %support/check_program %s -arch=sm_80
#include "../support/harness.cuh"

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/utility>

const int THREADS = 64;

__global__ void count_atomically(int *results) {
    using Reference = cuda::atomic_ref<int, cuda::thread_scope_device>;
    int thread = blockIdx.x * THREADS + threadIdx.x;
    Reference(results[0]).fetch_add(thread, cuda::memory_order_relaxed);
    Reference(results[1]).fetch_max(thread);
    Reference product(results[2]);
    for (int seen = product.load(); !product.compare_exchange_weak(seen, seen * 3 % 1009);) {
    }
    Reference lock(results[3]);
    while (lock.exchange(1, cuda::memory_order_acquire)) {
    }
    results[4] += 2;
    lock.store(0, cuda::memory_order_release);
}

__global__ void reverse_tiles(int *output, const int *input, int tiles) {
    __shared__ int tile[THREADS];
    __shared__ uint64_t storage;
    auto &barrier = reinterpret_cast<cuda::barrier<cuda::thread_scope_block> &>(storage);
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    for (int first = blockIdx.x * THREADS; first < tiles * THREADS; first += gridDim.x * THREADS) {
        cuda::memcpy_async(&tile[threadIdx.x], &input[first + threadIdx.x], sizeof(int), barrier);
        barrier.arrive_and_wait();
        int value = tile[THREADS - 1 - threadIdx.x];
        auto token = barrier.arrive();
        output[first + threadIdx.x] = value;
        barrier.wait(cuda::std::move(token));
    }
}

template <typename Complex>
__host__ __device__ cuda::std::optional<cuda::std::pair<int, Complex>> escape(Complex point) {
    cuda::std::array<Complex, 2> orbit = {point, point};
    for (int step = 0; step < 6; step++) {
        orbit[1] = orbit[1] * orbit[1] + orbit[0];
        if (norm(orbit[1]) > 1000)
            return cuda::std::make_pair(step, orbit[1]);
    }
    return cuda::std::nullopt;
}

// Gaussian integers, so that every result is exact.
__host__ __device__ double escape_summary(int index) {
    auto escaped = escape(cuda::std::complex<double>(index % 8 - 4, index / 8 % 8 - 4));
    if (!escaped)
        return -1;
    auto [step, last] = *escaped;
    return step + 10 * last.imag();
}

__global__ void escapes(double *output) {
    output[blockIdx.x * THREADS + threadIdx.x] = escape_summary(threadIdx.x);
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int threads = sized(2, 4, 64) * THREADS, tiles = sized(6, 512, 1 << 18);
    Buffer<int> results(5, [](int i) { return i == 2; });
    run("count_atomically",
        [&] { count_atomically<<<threads / THREADS, THREADS>>>(results.device); });
    int wanted[] = {threads * (threads - 1) / 2, threads - 1, 1, 0, 2 * threads};
    for (int thread = 0; thread < threads; thread++)
        wanted[2] = wanted[2] * 3 % 1009;
    expect_equal("results", results, [&](int i) { return wanted[i]; });

    Buffer<int> input(tiles * THREADS, below(1000)), output(tiles * THREADS);
    run("reverse_tiles", [&] {
        reverse_tiles<<<sized(2, 64, 4096), THREADS>>>(output.device, input.device, tiles);
    });
    expect_equal("reversed", output, [&](int i) { return input[i ^ (THREADS - 1)]; });

    Buffer<double> summaries(tiles * THREADS);
    run("escapes", [&] { escapes<<<tiles, THREADS>>>(summaries.device); });
    expect_equal("escapes", summaries, escape_summary);
    return finish();
}
