// C++'s overloads reach the library through nvcc's headers, and agree with the host's.
// REQUIRES: nvcc
// RUN: nvcc-open -cudart shared %s -o %t && ptxsim %t

#include <cmath>
#include <cstdio>
#include <limits>

enum { RESULTS = 16 };

template <typename Real> __host__ __device__ void evaluate(Real x, Real *results) {
    int exponent;
    Real fraction = std::frexp(x, &exponent);
    Real values[RESULTS] = {std::exp(x),
                            std::log(x),
                            std::sin(x * 0x1p80f),
                            std::tanh(x),
                            std::erfc(x),
                            std::lgamma(x),
                            (Real)std::pow(x, 3),
                            std::pow(x, x),
                            std::fmod(x, Real(0.375)),
                            std::hypot(x, 2 * x),
                            fraction + exponent,
                            (Real)std::lround(x),
                            (Real)std::isnan(std::log(-x)),
                            (Real)std::isinf(std::exp(1000 * x)),
                            (Real)std::isfinite(x),
                            (Real)std::signbit(-x)};
    for (int index = 0; index < RESULTS; index++)
        results[index] = values[index];
}

template <typename Real> __global__ void evaluate_on_device(Real x, Real *results) {
    evaluate(x, results);
}

template <typename Real> int count_differences(Real x) {
    Real expected[RESULTS], *results;
    evaluate(x, expected);
    cudaMallocManaged(&results, sizeof expected);
    evaluate_on_device<<<1, 1>>>(x, results);
    int differences = cudaDeviceSynchronize() != cudaSuccess;
    for (int index = 0; index < RESULTS; index++) {
        Real tolerance = 8 * std::numeric_limits<Real>::epsilon() * std::fabs(expected[index]);
        if (std::fabs(results[index] - expected[index]) <= tolerance)
            continue;
        printf("result %d is %a, not %a\n", index, results[index], expected[index]);
        differences++;
    }
    return differences;
}

int main() {
    return count_differences(2.7f) + count_differences(2.7);
}
