// An unsigned index may wrap, so each address is built anew. One test that it does not leaves one
// pointer and constant offsets.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void plain_sum(float *__restrict__ sums, const float *__restrict__ in, unsigned count) {
    unsigned first = blockIdx.x * count * 128 + threadIdx.x;
    float sum = 0;
#pragma unroll 16
    for (unsigned k = 0; k < count; k++)
        sum += in[first + k * 128];
    sums[blockIdx.x * 128 + threadIdx.x] = sum;
}

__global__ void ideal_sum(float *__restrict__ sums, const float *__restrict__ in, unsigned count) {
    unsigned first = blockIdx.x * count * 128 + threadIdx.x;
    float sum = 0;
    if (first + 128ull * count <= 0xffffffffull) {
        const float *next = in + first;
#pragma unroll 16
        for (unsigned k = 0; k < count; k++, next += 128)
            sum += *next;
    } else {
#pragma unroll 1
        for (unsigned k = 0; k < count; k++)
            sum += in[first + k * 128];
    }
    sums[blockIdx.x * 128 + threadIdx.x] = sum;
}

void check(const char *name, decltype(plain_sum) kernel) {
    const int blocks = sized(2, 2048), count = 256;
    Buffer<float> in(blocks * count * 128, uniform()), sums(blocks * 128);
    run(name, [&] { kernel<<<blocks, 128>>>(sums.device, in.device, count); });
    expect_near(name, sums, 1e-4, [&](int i) {
        return sum_over(count, [&](int k) { return in[(i / 128 * count + k) * 128 + i % 128]; });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_sum", plain_sum);
    check("ideal_sum", ideal_sum);
    return finish();
}
