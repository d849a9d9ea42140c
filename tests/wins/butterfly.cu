// From sm_80 on, an integer reduction by five shuffles is one instruction.
// REQUIRES: nvcc
// RUN: %support/check_program %s -arch=sm_80
#include "../support/harness.cuh"

__global__ void plain_sum(int *sums, const int *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = in[i];
    for (int distance = 16; distance; distance >>= 1)
        sum += __shfl_xor_sync(~0u, sum, distance);
    sums[i] = sum;
}

__global__ void ideal_sum(int *sums, const int *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[i] = __reduce_add_sync(~0u, in[i]);
}

void check(const char *name, decltype(plain_sum) kernel) {
    const int blocks = sized(2, 65536);
    Buffer<int> in(blocks * 256, below(1000)), sums(in.count);
    run(name, [&] { kernel<<<blocks, 256>>>(sums.device, in.device); });
    expect_equal(name, sums, [&](int i) {
        return sum_over(32, [&](int lane) { return in[i / 32 * 32 + lane]; });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_sum", plain_sum);
    check("ideal_sum", ideal_sum);
    return finish();
}
