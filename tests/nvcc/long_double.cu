// REQUIRES: nvcc
// RUN: nvcc-open -w --expt-relaxed-constexpr -cudart shared %s -o %t && ptxsim %t
// RUN: nvcc-open -w --expt-relaxed-constexpr -Xopencc=-O0 -cudart shared %s -o %t && ptxsim %t
// long double is computed as double, and stored as the host stores it.

#include "Inputs/check.cuh"

#include <cmath>

__device__ long double initial[] = {0.25L, -3, 0};
enum { COUNT = 8 };

__host__ __device__ __noinline__ long double twice(long double x) {
    return x + x;
}

__global__ void compute(double radius, int n, long double given, long double *values) {
    assert(radius * 0.5L == 1.5 && (double)((long double)n / 4) == 0.75);
    assert(given == -1.25 && twice(given) < -2 && (int)twice(given) == -2 && !!given);
    assert(initial[n - 3] + initial[1] + initial[2] == -2.75 && std::sqrt(n * 3.0L) == 3);
    long double sum = 0;
    for (int index = 0; index < n; index++)
        sum += index, ++sum;
    assert(sum == 6);
    for (int index = 0; index < COUNT; index++)
        values[COUNT + index] = -values[index];
}

int main() {
    const long double samples[COUNT] = {0, -0.0, 1.5, -1e300, 5e-324, 0.1L, INFINITY, NAN};
    long double *values = managed<long double>(2 * COUNT);
    memcpy(values, samples, sizeof samples);
    compute<<<1, 1>>>(3, 3, -1.25, values);
    wait_for_device();
    for (int index = 0; index < COUNT - 1; index++) {
        long double result = values[COUNT + index];
        assert(result == -(double)samples[index]);
        assert(std::signbit(result) != std::signbit(samples[index]));
    }
    assert(std::isnan(values[2 * COUNT - 1]));
}
