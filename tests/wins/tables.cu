// A private table that is never written needs one static copy, not one for each thread.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#define DIGITS                                                                                     \
    {                                                                                              \
        3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7,  \
            9, 5                                                                                   \
    }

__global__ void plain_look_up(int *values) {
    const int table[32] = DIGITS;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = table[values[i]];
}

__global__ void ideal_look_up(int *values) {
    static const int table[32] = DIGITS;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = table[values[i]];
}

void check(const char *name, decltype(plain_look_up) kernel) {
    const int blocks = sized(2, 65536), table[32] = DIGITS;
    Buffer<int> values(blocks * 256, below(32));
    run(name, [&] { kernel<<<blocks, 256>>>(values.device); });
    expect_equal(name, values, [&](int i) { return table[values[i]]; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_look_up", plain_look_up);
    check("ideal_look_up", ideal_look_up);
    return finish();
}
