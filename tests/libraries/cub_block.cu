// CUB's block-wide radix sort, scan, reduction and histogram.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <algorithm>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

const int THREADS = 128, ITEMS = 4, TILE = THREADS * ITEMS, BINS = 64;

__global__ void block_sort(float *keys) {
    using Load = cub::BlockLoad<float, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<float, THREADS, ITEMS>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
    } storage;
    float items[ITEMS];
    Load(storage.load).Load(keys + blockIdx.x * TILE, items);
    __syncthreads();
    Sort(storage.sort).SortBlockedToStriped(items);
    cub::StoreDirectStriped<THREADS>(threadIdx.x, keys + blockIdx.x * TILE, items);
}

__global__ void block_scan(int *sums, int *totals, int *values) {
    using Scan = cub::BlockScan<int, THREADS>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ Scan::TempStorage scan_storage;
    __shared__ Reduce::TempStorage reduce_storage;
    int items[ITEMS];
    cub::LoadDirectBlockedVectorized(threadIdx.x, values + blockIdx.x * TILE, items);
    int total = Reduce(reduce_storage).Sum(items);
    Scan(scan_storage).ExclusiveSum(items, items);
    cub::StoreDirectBlocked(threadIdx.x, sums + blockIdx.x * TILE, items);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

__global__ void block_histogram(unsigned *counts, const int *values) {
    using Histogram = cub::BlockHistogram<int, THREADS, ITEMS, BINS>;
    __shared__ Histogram::TempStorage storage;
    __shared__ unsigned bins[BINS];
    int items[ITEMS];
    cub::LoadDirectStriped<THREADS>(threadIdx.x, values + blockIdx.x * TILE, items);
    Histogram(storage).Histogram(items, bins);
    __syncthreads();
    if (threadIdx.x < BINS)
        counts[blockIdx.x * BINS + threadIdx.x] = bins[threadIdx.x];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int blocks = sized(2, 128, 1 << 14), count = blocks * TILE;
    Buffer<float> keys(count, uniform());
    run("block_sort", [&] { block_sort<<<blocks, THREADS>>>(keys.device); });
    for (int first = 0; first < count; first += TILE)
        std::sort(&keys[first], &keys[first] + TILE);
    expect_equal("sorted", keys, [&](int i) { return keys[i]; });

    Buffer<int> values(count, below(BINS)), sums(count), totals(blocks);
    auto sum_from = [&](int first, int length) {
        return sum_over(length, [&](int k) { return values[first + k]; });
    };
    run("block_scan",
        [&] { block_scan<<<blocks, THREADS>>>(sums.device, totals.device, values.device); });
    expect_equal("sums", sums, [&](int i) { return sum_from(i - i % TILE, i % TILE); });
    expect_equal("totals", totals, [&](int block) { return sum_from(block * TILE, TILE); });

    Buffer<unsigned> counts(blocks * BINS);
    run("block_histogram",
        [&] { block_histogram<<<blocks, THREADS>>>(counts.device, values.device); });
    expect_equal("counts", counts, [&](int i) {
        return std::count(&values[i / BINS * TILE], &values[i / BINS * TILE] + TILE, i % BINS);
    });
    return finish();
}
