// A pointer to shared memory that is rounded up as an integer still points to shared memory.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

extern __shared__ char pool[];

__device__ void mix(float *values, float *tile) {
    values += blockIdx.x * 256;
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++)
        sum += tile[(threadIdx.x + k * 33) & 255];
    values[threadIdx.x] = sum;
}

__global__ void plain_rounded(float *values, int offset) {
    mix(values, (float *)(((size_t)(pool + offset) + 127) & ~(size_t)127));
}

__global__ void ideal_rounded(float *values, int offset) {
    char *start = pool + offset;
    mix(values, (float *)(start + (-(unsigned)(size_t)start & 127)));
}

void check(const char *name, decltype(plain_rounded) kernel) {
    const int blocks = sized(2, 65536), offset = 20;
    Buffer<float> values(blocks * 256, uniform());
    run(name, [&] { kernel<<<blocks, 256, offset + 127 + 1024>>>(values.device, offset); });
    expect_near(name, values, 1e-5, [&](int i) {
        return sum_over(16, [&](int k) { return values[i / 256 * 256 + (i + k * 33) % 256]; });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_rounded", plain_rounded);
    check("ideal_rounded", ideal_rounded);
    return finish();
}
