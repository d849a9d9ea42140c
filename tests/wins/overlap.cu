// Pointers that lack restrict. One test for overlap lets a sum stay in a register, and loads go out
// together. The second gain is latency, which no count shows.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void plain_product(float *c, const float *a, const float *b, int width, int depth) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    for (int k = 0; k < depth; k++)
        c[row * width + column] += a[row * depth + k] * b[k * width + column];
}

__global__ void ideal_product(float *c, const float *a, const float *b, int width, int depth) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    if (depth <= 0)
        return;
    float *cell = c + (row * width + column);
    const float *left = a + row * depth, *right = b + column;
    if (width >= 0 && (size_t)cell - (size_t)left >= 4ull * depth &&
        (size_t)cell - (size_t)right > 4ull * (depth - 1) * width) {
        float sum = *cell;
        for (int k = 0; k < depth; k++)
            sum += left[k] * right[k * width];
        *cell = sum;
    } else {
#pragma unroll 1
        for (int k = 0; k < depth; k++)
            *cell += left[k] * right[k * width];
    }
}

__global__ void plain_batch(float *z, const float *x, const float *y) {
    int first = blockIdx.x * 2048 + threadIdx.x;
#pragma unroll
    for (int k = 0; k < 8; k++)
        z[first + k * 256] = x[first + k * 256] * y[first + k * 256];
}

// A store feeds a later load only if it lies above it, by seven steps or fewer.
__device__ bool never_feeds(const float *written, const float *read) {
    return (size_t)written - (size_t)read - 1 >= 7 * 1024;
}

__global__ void ideal_batch(float *z, const float *x, const float *y) {
    int first = blockIdx.x * 2048 + threadIdx.x;
    if (never_feeds(z, x) && never_feeds(z, y)) {
        float products[8];
        for (int k = 0; k < 8; k++)
            products[k] = x[first + k * 256] * y[first + k * 256];
        for (int k = 0; k < 8; k++)
            z[first + k * 256] = products[k];
    } else {
#pragma unroll 1
        for (int k = 0; k < 8; k++)
            z[first + k * 256] = x[first + k * 256] * y[first + k * 256];
    }
}

void check_product(const char *name, decltype(plain_product) kernel) {
    const int height = sized(4, 2048), width = sized(128, 2048), depth = sized(256, 2048);
    Buffer<float> a(height * depth, uniform()), b(depth * width, uniform());
    Buffer<float> c(height * width, uniform());
    run(name, [&] {
        kernel<<<dim3(width / 128, height), 128>>>(c.device, a.device, b.device, width, depth);
    });
    expect_near(name, c, 1e-4, [&](int i) {
        return c[i] + sum_over(depth, [&](int k) {
                   return a[i / width * depth + k] * b[k * width + i % width];
               });
    });
}

void check_batch(const char *name, decltype(plain_batch) kernel) {
    const int count = sized(4, 16384) * 2048;
    Buffer<float> x(count, uniform()), y(count, uniform()), z(count);
    run(name, [&] { kernel<<<count / 2048, 256>>>(z.device, x.device, y.device); });
    expect_equal(name, z, [&](int i) { return x[i] * y[i]; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_product("plain_product", plain_product);
    check_product("ideal_product", ideal_product);
    check_batch("plain_batch", plain_batch);
    check_batch("ideal_batch", ideal_batch);
    return finish();
}
