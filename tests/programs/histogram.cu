// Histograms of bytes and of floats, with atomics in shared and in global memory.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int BINS = 256;

__global__ void histogram_bytes(unsigned *histogram, const uchar4 *data, unsigned count) {
    __shared__ unsigned bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        bins[bin] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += blockDim.x * gridDim.x) {
        uchar4 four = data[i];
        atomicAdd(&bins[four.x], 1);
        atomicAdd(&bins[four.y], 1);
        atomicAdd(&bins[four.z], 1);
        atomicAdd(&bins[four.w], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        if (bins[bin])
            atomicAdd(&histogram[bin], bins[bin]);
}

// The bins' edges are uneven, so each value is placed by binary search.
__global__ void histogram_edges(int *histogram, const float *values, int count, const float *edges,
                                int bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int low = 0, high = bins;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (values[i] < edges[middle])
            high = middle;
        else
            low = middle;
    }
    atomicAdd(histogram + low, 1);
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(20000, 1 << 20, 1 << 26);
    Buffer<unsigned char> bytes(count, below(BINS));
    Buffer<unsigned> byte_counts(BINS, filled_with(0));
    run("histogram_bytes", [&] {
        histogram_bytes<<<sized(3, 16, 1056), 192>>>(byte_counts.device, (uchar4 *)bytes.device,
                                                     count / 4);
    });
    for (int i = 0; i < count; i++)
        byte_counts[bytes[i]]++;
    expect_equal("histogram_bytes", byte_counts, [&](int bin) { return byte_counts[bin]; });

    const int bins = sized(50, 4000, 4000), samples = count / 8;
    Buffer<float> values(samples, below(bins * bins)),
        edges(bins, [](int bin) { return bin * bin; });
    Buffer<int> counts(bins, filled_with(0));
    run("histogram_edges", [&] {
        histogram_edges<<<blocks_for(samples, 256), 256>>>(counts.device, values.device, samples,
                                                           edges.device, bins);
    });
    for (int i = 0; i < samples; i++)
        counts[(int)sqrt((double)values[i])]++;
    expect_equal("histogram_edges", counts, [&](int bin) { return counts[bin]; });
    return finish();
}
