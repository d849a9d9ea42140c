// A grid-stride loop, launched with a thread for each element, should cost no more than a test.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void plain_once(float *__restrict__ y, const float *__restrict__ x, int count) {
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
        y[i] = 2 * x[i];
}

__global__ void ideal_once(float *__restrict__ y, const float *__restrict__ x, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
    if (i >= count)
        return;
    if (stride >= count && i >= 0) {
        y[i] = 2 * x[i];
        return;
    }
    for (; i < count; i += stride)
        y[i] = 2 * x[i];
}

void check(const char *name, decltype(plain_once) kernel) {
    const int count = sized(2000, 50000000);
    Buffer<float> x(count, uniform()), y(count);
    run(name, [&] { kernel<<<blocks_for(count, 256), 256>>>(y.device, x.device, count); });
    expect_equal(name, y, [&](int i) { return 2 * x[i]; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_once", plain_once);
    check("ideal_once", ideal_once);
    return finish();
}
