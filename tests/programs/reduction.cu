// Reductions: a tree in shared memory, shuffles with one atomic, and a pair with its index.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int THREADS = 256;

__global__ void sum_tree(int *sums, const int *values, unsigned count) {
    extern __shared__ int partial[];
    unsigned thread = threadIdx.x, i = blockIdx.x * blockDim.x * 2 + thread;
    int sum = i < count ? values[i] : 0;
    if (i + blockDim.x < count)
        sum += values[i + blockDim.x];
    partial[thread] = sum;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (thread < half)
            partial[thread] += partial[thread + half];
        __syncthreads();
    }
    if (thread == 0)
        sums[blockIdx.x] = partial[0];
}

template <typename T> __device__ T warp_sum(T value) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void dot_product(double *total, const double *a, const double *b, size_t count) {
    __shared__ double warp_sums[THREADS / 32];
    double sum = 0;
    for (size_t i = blockIdx.x * (size_t)THREADS + threadIdx.x; i < count;
         i += (size_t)gridDim.x * THREADS)
        sum += a[i] * b[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < THREADS / 32 ? warp_sums[threadIdx.x] : 0.0);
        if (threadIdx.x == 0)
            atomicAdd(total, sum);
    }
}

struct Candidate {
    float value;
    int index;
};

__device__ Candidate better(Candidate a, Candidate b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
}

// One warp to a row.
__global__ void row_argmax(int *winners, const float *matrix, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    Candidate best = {-INFINITY, 0};
    for (int column = lane; column < columns; column += 32)
        best = better(best, {matrix[(size_t)row * columns + column], column});
    for (int distance = 16; distance; distance >>= 1)
        best = better(best, {__shfl_xor_sync(~0u, best.value, distance),
                             __shfl_xor_sync(~0u, best.index, distance)});
    if (lane == 0)
        winners[row] = best.index;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(9000, 1 << 18, 1 << 25);
    Buffer<int> values(count, below(1000)), sums(blocks_for(count, 2 * THREADS));
    run("sum_tree", [&] {
        sum_tree<<<sums.count, THREADS, THREADS * sizeof(int)>>>(sums.device, values.device, count);
    });
    expect_equal("sums", sums, [&](int block) {
        int first = block * 2 * THREADS;
        return sum_over(min(2 * THREADS, count - first), [&](int i) { return values[first + i]; });
    });

    Buffer<double> a(count, uniform()), b(count, uniform()), total(1, filled_with(0.0));
    run("dot_product", [&] {
        dot_product<<<sized(2, 32, 2048), THREADS>>>(total.device, a.device, b.device, count);
    });
    expect_near("total", total, 1e-9,
                [&](int) { return sum_over(count, [&](int i) { return a[i] * b[i]; }); });

    const int rows = sized(16, 512, 32768), columns = sized(500, 1000, 1000);
    Buffer<float> matrix(rows * columns, below(300));
    Buffer<int> winners(rows);
    run("row_argmax",
        [&] { row_argmax<<<rows / 8, THREADS>>>(winners.device, matrix.device, columns); });
    expect_equal("winners", winners, [&](int row) {
        int best = 0;
        for (int column = 1; column < columns; column++)
            if (matrix[row * columns + column] > matrix[row * columns + best])
                best = column;
        return best;
    });
    return finish();
}
