// cuRAND's device API, against the same generators compiled for the host.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#define QUALIFIERS static inline __host__ __device__
#include <curand_kernel.h>

template <typename State> __host__ __device__ double draw(int thread) {
    State state;
    curand_init(1234, thread % 8, thread % 5, &state);
    double sum = curand(&state) % 1000;
    for (int round = 0; round < 4; round++) {
        sum += curand_uniform(&state);
        sum += curand_normal(&state);
        sum += curand_normal_double(&state);
    }
    return sum;
}

template <typename State> __global__ void draw_all(double *sums) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    sums[thread] = draw<State>(thread);
}

template <typename State> void check(const char *name) {
    Buffer<double> sums(sized(32, 1 << 12, 1 << 18));
    run(name, [&] { draw_all<State><<<sums.count / 32, 32>>>(sums.device); });
    expect_near(name, sums, 2e-5, draw<State>);
}

int main(int argc, char **argv) {
    start(argc, argv);
    check<curandStateXORWOW_t>("draw_all<curandStateXORWOW>");
    check<curandStatePhilox4_32_10_t>("draw_all<curandStatePhilox4_32_10>");
    check<curandStateMRG32k3a_t>("draw_all<curandStateMRG32k3a>");
    return finish();
}
