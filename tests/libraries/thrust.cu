// Thrust's sort, scan and reduce_by_key.
// REQUIRES: nvcc
// CUB runs only PTX for an architecture that the host code was compiled for.
// RUN: env NEWER_TARGETS= %support/check_program %s
#include "../support/harness.cuh"

#include <algorithm>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

struct Square {
    __host__ __device__ int operator()(int value) const {
        return value * value;
    }
};

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(6000, 1 << 17, 1 << 23), kinds = 50;
    Buffer<int> keys(count, below(kinds)), values(count, below(10)), sums(count);
    const auto device = thrust::device;

    run("thrust::sort", [&] { thrust::sort(device, keys.device, keys.device + count); });
    std::sort(keys.host, keys.host + count);
    expect_equal("sort", keys, [&](int i) { return keys[i]; });

    auto squares = thrust::make_transform_iterator(values.device, Square());
    run("thrust::inclusive_scan",
        [&] { thrust::inclusive_scan(device, squares, squares + count, sums.device); });
    for (int i = 0; i < count; i++)
        sums[i] = values[i] * values[i] + (i ? sums[i - 1] : 0);
    expect_equal("scan", sums, [&](int i) { return sums[i]; });

    Buffer<int> distinct(kinds), totals(kinds);
    int *end = nullptr;
    run("thrust::reduce_by_key", [&] {
        end = thrust::reduce_by_key(device, keys.device, keys.device + count, values.device,
                                    distinct.device, totals.device)
                  .first;
    });
    for (int i = 0; i < count; i++)
        totals[keys[i]] += values[i];
    expect("key count", end == distinct.device + kinds);
    expect_equal("distinct keys", distinct, [](int key) { return key; });
    expect_equal("totals", totals, [&](int key) { return totals[key]; });
    return finish();
}
