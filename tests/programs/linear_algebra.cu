// Dense linear algebra in its plainest form: results accumulate in global memory.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void matrix_vector(float *y, float *a, float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int j = 0; j < n; j++)
            y[i] += a[i * n + j] * x[j];
}

__global__ void transposed_vector(float *y, float *a, float *x, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j < n) {
        y[j] = 0;
        for (int i = 0; i < n; i++)
            y[j] += a[i * n + j] * x[i];
    }
}

__global__ void rank_update(float *c, float *a, float alpha, float beta, int n, int depth) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < n && j < n) {
        c[i * n + j] *= beta;
        for (int k = 0; k < depth; k++)
            c[i * n + j] += alpha * a[i * depth + k] * a[j * depth + k];
    }
}

__global__ void standardize_columns(float *result, float *data, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= n)
        return;
    float mean = 0.0, deviation = 0.0;
    for (int i = 0; i < n; i++)
        mean += data[i * n + j];
    mean /= n;
    for (int i = 0; i < n; i++)
        deviation += (data[i * n + j] - mean) * (data[i * n + j] - mean);
    deviation = sqrt(deviation / n);
    for (int i = 0; i < n; i++)
        result[i * n + j] = (data[i * n + j] - mean) / deviation;
}

// One step of Gaussian elimination, below and right of the pivot.
__global__ void eliminate(float *a, int n, int pivot) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i > pivot && j > pivot && i < n && j < n)
        a[i * n + j] -= a[i * n + pivot] / a[pivot * n + pivot] * a[pivot * n + j];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int n = sized(90, 256, 4096), depth = sized(24, 64, 64), pivot = 2,
              blocks = blocks_for(n, 32);
    const dim3 grid(blocks, blocks_for(n, 8)), block(32, 8);
    Buffer<float> a(n * n, uniform(0.5f, 1)), c(n * n, uniform()), x(n, uniform()), y(n, uniform());

    run("matrix_vector", [&] { matrix_vector<<<blocks, 32>>>(y.device, a.device, x.device, n); });
    expect_near("matrix_vector", y, 5e-4, [&](int i) {
        return y[i] + sum_over(n, [&](int j) { return a[i * n + j] * x[j]; });
    });
    run("transposed_vector",
        [&] { transposed_vector<<<blocks, 32>>>(y.device, a.device, x.device, n); });
    expect_near("transposed_vector", y, 5e-4,
                [&](int j) { return sum_over(n, [&](int i) { return a[i * n + j] * x[i]; }); });

    run("rank_update",
        [&] { rank_update<<<grid, block>>>(c.device, a.device, 1.5f, 0.25f, n, depth); });
    expect_near("rank_update", c, 1e-5, [&](int i) {
        return 0.25 * c[i] + 1.5 * sum_over(depth, [&](int k) {
                                 return a[i / n * depth + k] * a[i % n * depth + k];
                             });
    });

    run("standardize_columns", [&] { standardize_columns<<<blocks, 32>>>(c.device, a.device, n); });
    expect_near("standardize_columns", c, 1e-4, [&](int i) {
        double mean = sum_over(n, [&](int k) { return a[k * n + i % n]; }) / n;
        double squares = sum_over(n, [&](int k) { return pow(a[k * n + i % n] - mean, 2); });
        return (a[i] - mean) / sqrt(squares / n);
    });

    run("eliminate", [&] { eliminate<<<grid, block>>>(a.device, n, pivot); });
    expect_near("eliminate", a, 1e-6, [&](int index) -> double {
        int i = index / n, j = index % n;
        return i > pivot && j > pivot
                   ? a[index] - (double)a[i * n + pivot] / a[pivot * n + pivot] * a[pivot * n + j]
                   : a[index];
    });
    return finish();
}
