// Each thread walks its own row. One test of the two addresses allows 128-bit loads, and the order
// of the additions does not change.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void plain_rows(float *__restrict__ scores, const float *__restrict__ keys,
                           const float *__restrict__ query, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float *row = keys + (size_t)i * width;
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += row[k] * query[k];
    scores[i] = sum;
}

__global__ void ideal_rows(float *__restrict__ scores, const float *__restrict__ keys,
                           const float *__restrict__ query, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
    const float *row = keys + (size_t)i * width;
    float sum = 0;
    if ((((size_t)row | (size_t)query) & 15) == 0 && width > 0) {
#pragma unroll 1
        for (; k < (width & ~15); k += 16)
            for (int j = 0; j < 4; j++) {
                float4 u = ((const float4 *)(row + k))[j], v = ((const float4 *)(query + k))[j];
                sum += u.x * v.x;
                sum += u.y * v.y;
                sum += u.z * v.z;
                sum += u.w * v.w;
            }
    }
#pragma unroll 1
    for (; k < width; k++)
        sum += row[k] * query[k];
    scores[i] = sum;
}

void check(const char *name, decltype(plain_rows) kernel) {
    const int rows = sized(256, 1 << 18), width = 256;
    Buffer<float> keys(rows * width, uniform()), query(width, uniform()), scores(rows);
    run(name,
        [&] { kernel<<<rows / 128, 128>>>(scores.device, keys.device, query.device, width); });
    expect_near(name, scores, 1e-4, [&](int i) {
        return sum_over(width, [&](int k) { return keys[i * width + k] * query[k]; });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check("plain_rows", plain_rows);
    check("ideal_rows", ideal_rows);
    return finish();
}
