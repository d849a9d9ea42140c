// A bitonic sort of each block's keys, and a merge of sorted runs by the merge path.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int RUN = 256, PER_THREAD = 8;

template <typename T> __device__ void order(T &a, T &b, bool ascending) {
    if ((a > b) == ascending) {
        T moved = a;
        a = b;
        b = moved;
    }
}

__global__ void bitonic_sort(unsigned *keys) {
    __shared__ unsigned tile[RUN];
    keys += blockIdx.x * RUN + threadIdx.x;
    tile[threadIdx.x] = keys[0];
    tile[threadIdx.x + RUN / 2] = keys[RUN / 2];
    for (unsigned size = 2; size <= RUN; size <<= 1) {
        bool ascending = (threadIdx.x & (size / 2)) == 0;
        for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
            __syncthreads();
            unsigned low = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
            order(tile[low], tile[low + stride], ascending);
        }
    }
    __syncthreads();
    keys[0] = tile[threadIdx.x];
    keys[RUN / 2] = tile[threadIdx.x + RUN / 2];
}

__global__ void merge_runs(unsigned *merged, const unsigned *keys, int length) {
    const unsigned *a = keys + 2 * blockIdx.x * length, *b = a + length;
    int diagonal = threadIdx.x * PER_THREAD, low = max(0, diagonal - length),
        high = min(diagonal, length);
    while (low < high) {
        int middle = (low + high) >> 1;
        if (a[middle] <= b[diagonal - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    int i = low, j = diagonal - low;
    unsigned items[PER_THREAD];
    for (unsigned &item : items)
        item = j >= length || (i < length && a[i] <= b[j]) ? a[i++] : b[j++];
    for (int k = 0; k < PER_THREAD; k++)
        merged[2 * blockIdx.x * length + diagonal + k] = items[k];
}

static void sort_runs_on_host(HostArray<unsigned> &keys, int length) {
    for (size_t first = 0; first < keys.count; first += length)
        qsort(&keys[first], length, sizeof(unsigned), [](const void *a, const void *b) {
            return (*(const unsigned *)a > *(const unsigned *)b) -
                   (*(const unsigned *)a < *(const unsigned *)b);
        });
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int runs = sized(8, 128, 1 << 15);
    Buffer<unsigned> keys(runs * RUN, [](int) { return random_bits() & 0xff0000ff; }),
        merged(runs * RUN);
    run("bitonic_sort", [&] { bitonic_sort<<<runs, RUN / 2>>>(keys.device); });
    sort_runs_on_host(keys, RUN);
    expect_equal("sorted", keys, [&](int i) { return keys[i]; });
    run("merge_runs",
        [&] { merge_runs<<<runs / 2, 2 * RUN / PER_THREAD>>>(merged.device, keys.device, RUN); });
    sort_runs_on_host(keys, 2 * RUN);
    expect_equal("merged", merged, [&](int i) { return keys[i]; });
    return finish();
}
