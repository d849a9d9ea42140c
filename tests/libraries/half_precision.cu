// Arithmetic, conversions, shuffles and atomics on half and bfloat16.
// REQUIRES: nvcc
// RUN: %support/check_program %s -arch=sm_80
#include "../support/harness.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename Pair> __global__ void axpy_relu(Pair *y, const Pair *x, Pair scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = __hmax2(__hfma2(scale, x[i], y[i]), Pair(0.0f, 0.0f));
}

template <typename Real> __global__ void sigmoid(Real *output, const Real *input) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    output[i] = Real(1.0f) / (Real(1.0f) + hexp(-input[i]));
}

template <typename Real> __global__ void count_positive(Real *counts, const Real *input) {
    Real count = input[blockIdx.x * blockDim.x + threadIdx.x] > Real(0.0f) ? 1.0f : 0.0f;
    for (int mask = 16; mask; mask /= 2)
        count += __shfl_xor_sync(~0u, count, mask);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&counts[blockIdx.x], count);
}

template <typename Real, typename Pair> void check(const char *const names[3], double precision) {
    const int count = sized(1024, 1 << 16, 1 << 24);
    Buffer<Real> x(count, uniform(-4, 4)), y(count, uniform(-4, 4)),
        counts(count / 128, filled_with(0.0f));
    run(names[0], [&] {
        axpy_relu<<<count / 256, 128>>>((Pair *)y.device, (const Pair *)x.device, Pair(1.5f, 1.5f));
    });
    expect_near(names[0], y, precision,
                [&](int i) { return fmax(0, 1.5 * (float)x[i] + (float)y[i]); });
    run(names[1], [&] { sigmoid<<<count / 128, 128>>>(y.device, x.device); });
    expect_near(names[1], y, 3 * precision, [&](int i) { return 1 / (1 + exp(-(float)x[i])); });
    run(names[2], [&] { count_positive<<<count / 128, 128>>>(counts.device, x.device); });
    expect_near(names[2], counts, 0, [&](int block) {
        return sum_over(128, [&](int i) { return (float)x[block * 128 + i] > 0; });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    const char *halves[] = {"axpy_relu<__half2>", "sigmoid<__half>", "count_positive<__half>"};
    const char *bfloats[] = {"axpy_relu<__nv_bfloat162>", "sigmoid<__nv_bfloat16>",
                             "count_positive<__nv_bfloat16>"};
    check<__half, __half2>(halves, 0x1p-11);
    check<__nv_bfloat16, __nv_bfloat162>(bfloats, 0x1p-8);
    return finish();
}
