// CUB's device-wide radix sort, scan and histogram.
// REQUIRES: nvcc
// CUB runs only PTX for an architecture that the host code was compiled for.
// RUN: env NEWER_TARGETS= %support/check_program %s
#include "../support/harness.cuh"

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

// CUB's calls first say how much storage they need.
template <typename Call> void run_with_storage(const char *name, Call call) {
    size_t bytes = 0;
    CUDA_CHECK(call(nullptr, bytes));
    Buffer<char> storage(bytes);
    run(name, [&] { CUDA_CHECK(call(storage.device, bytes)); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(10000, 1 << 17, 1 << 23), bins = 40;
    Buffer<unsigned short> keys(count, below(65536)), sorted_keys(count);
    Buffer<int> places(count, [](int i) { return i; }), sorted_places(count);
    run_with_storage("cub::DeviceRadixSort", [&](void *storage, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, keys.device, sorted_keys.device,
                                               places.device, sorted_places.device, count);
    });
    std::stable_sort(places.host, places.host + count,
                     [&](int a, int b) { return keys[a] < keys[b]; });
    expect_equal("keys", sorted_keys, [&](int i) { return keys[places[i]]; });
    expect_equal("places", sorted_places, [&](int i) { return places[i]; });

    Buffer<float> samples(count, below(2 * bins));
    Buffer<int> counts(bins);
    run_with_storage("cub::DeviceHistogram", [&](void *storage, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(storage, bytes, samples.device, counts.device,
                                                   bins + 1, -0.5f, 2 * bins - 0.5f, count);
    });
    for (int i = 0; i < count; i++)
        counts[(int)samples[i] / 2]++;
    expect_equal("counts", counts, [&](int bin) { return counts[bin]; });

    Buffer<long long> values(count, below(1 << 30)), sums(count);
    run_with_storage("cub::DeviceScan", [&](void *storage, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(storage, bytes, values.device, sums.device, count);
    });
    for (int i = 1; i < count; i++)
        sums[i] = sums[i - 1] + values[i - 1];
    expect_equal("sums", sums, [&](int i) { return sums[i]; });
    return finish();
}
