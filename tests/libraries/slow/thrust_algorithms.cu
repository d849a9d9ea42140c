// A wide sweep of Thrust. Each algorithm runs on the device and on the host, and must agree.
#include "../../support/harness.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

struct Record {
    short key;
    char tag;
    double weight;
};

struct ByKey {
    __host__ __device__ bool operator()(const Record &a, const Record &b) const {
        return a.key < b.key;
    }
};

struct Pack {
    __host__ __device__ Record operator()(int value, int place) const {
        return {(short)(value - 100), (char)place, place * 0.5};
    }
    __host__ __device__ int operator()(const Record &record) const {
        return record.key + 7 * record.tag + (int)(2000 * record.weight);
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(int value) const {
        return value & 1;
    }
};

struct Draw {
    __host__ __device__ int operator()(int seed) const {
        thrust::minstd_rand generator(seed + 1);
        generator.discard(seed % 7);
        thrust::complex<double> power = thrust::pow(thrust::complex<double>(1, seed % 3), 2.0);
        return generator() % 1000 + lround(power.imag());
    }
};

const int COUNT = 3000;

template <typename Algorithm> void check(const char *name, Algorithm algorithm) {
    thrust::host_vector<int> input(COUNT), wanted(2 * COUNT);
    for (int &value : input)
        value = random_below(200);
    thrust::device_vector<int> device_input = input, got(2 * COUNT);
    algorithm(input, wanted, thrust::host_vector<Record>(COUNT));
    algorithm(device_input, got, thrust::device_vector<Record>(COUNT));
    expect(name, thrust::host_vector<int>(got) == wanted);
}

int main() {
    const thrust::counting_iterator<int> zero(0);
    check("merge sort of structs", [=](auto &in, auto &out, auto records) {
        thrust::transform(in.begin(), in.end(), zero, records.begin(), Pack());
        thrust::stable_sort(records.begin(), records.end(), ByKey());
        thrust::transform(records.begin(), records.end(), out.begin(), Pack());
    });
    check("partition and unique", [](auto &in, auto &out, auto) {
        thrust::stable_partition(in.begin(), in.end(), IsOdd());
        thrust::unique_copy(in.begin(), in.end(), out.begin());
    });
    check("scan by key", [=](auto &in, auto &out, auto) {
        thrust::transform(in.begin(), in.end(), in.begin(), IsOdd());
        thrust::exclusive_scan_by_key(in.begin(), in.end(), zero, out.begin());
    });
    check("merge, search and sets", [=](auto &in, auto &out, auto) {
        thrust::inclusive_scan(in.begin(), in.end(), in.begin());
        thrust::merge(in.begin(), in.end(), zero, zero + COUNT, out.begin());
        thrust::lower_bound(out.begin(), out.end(), zero, zero + COUNT, in.begin());
        thrust::set_difference(zero, zero + COUNT, in.begin(), in.end(), out.begin());
    });
    check("reductions", [=](auto &in, auto &out, auto) {
        out[0] = thrust::inner_product(in.begin(), in.end(), zero, 0);
        out[1] = thrust::max_element(in.begin(), in.end()) - in.begin();
        out[2] = thrust::transform_reduce(zero, zero + COUNT, Draw(), 0, cuda::std::plus<int>());
    });
    check("gather and differences", [](auto &in, auto &out, auto) {
        thrust::gather(in.begin(), in.end(), in.rbegin(), out.begin());
        thrust::adjacent_difference(out.begin(), out.end(), out.begin());
        thrust::reverse(out.begin(), out.begin() + COUNT);
        thrust::copy_n(thrust::make_zip_iterator(in.begin(), out.begin()), COUNT / 2,
                       thrust::make_zip_iterator(out.begin() + COUNT, out.end() - COUNT / 2));
    });
    return finish();
}
