// Matrix products: the obvious one, one tiled in shared memory, one tiled in registers too.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void sgemm_naive(float *c, const float *a, const float *b, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

template <int TILE> __global__ void sgemm_tiled(float *c, const float *a, const float *b, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int first = 0; first < n; first += TILE) {
        a_tile[y][x] = a[row * n + first + x];
        b_tile[y][x] = b[(first + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// Each thread owns PATCH x PATCH elements of the block's SIDE x SIDE.
template <int SIDE, int DEPTH, int PATCH>
__global__ void __launch_bounds__((SIDE / PATCH) * (SIDE / PATCH))
    sgemm_registers(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                    int n) {
    constexpr int ACROSS = SIDE / PATCH, THREADS = ACROSS * ACROSS;
    __shared__ float a_tile[DEPTH][SIDE], b_tile[DEPTH][SIDE];
    const int patch_row = threadIdx.x / ACROSS * PATCH, patch_column = threadIdx.x % ACROSS * PATCH;
    a += blockIdx.y * SIDE * n;
    b += blockIdx.x * SIDE;
    c += blockIdx.y * SIDE * n + blockIdx.x * SIDE;

    float sums[PATCH][PATCH] = {};
    for (int first = 0; first < n; first += DEPTH) {
        for (int offset = 0; offset < SIDE * DEPTH; offset += THREADS) {
            int i = offset + threadIdx.x;
            a_tile[i % DEPTH][i / DEPTH] = a[i / DEPTH * n + first + i % DEPTH];
            b_tile[i / SIDE][i % SIDE] = b[(first + i / SIDE) * n + i % SIDE];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++) {
            float left[PATCH], right[PATCH];
            for (int i = 0; i < PATCH; i++) {
                left[i] = a_tile[k][patch_row + i];
                right[i] = b_tile[k][patch_column + i];
            }
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += left[i] * right[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(patch_row + i) * n + patch_column + j] = sums[i][j];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int n = sized(64, 256, 2048);
    Buffer<float> a(n * n, uniform()), b(n * n, uniform());
    auto check = [&](const char *name, auto kernel, int side, dim3 block) {
        Buffer<float> c(n * n);
        run(name,
            [&] { kernel<<<dim3(n / side, n / side), block>>>(c.device, a.device, b.device, n); });
        expect_near(name, c, 2e-4, [&](size_t i) {
            return sum_over(n, [&](int k) { return (double)a[i / n * n + k] * b[k * n + i % n]; });
        });
    };
    check("sgemm_naive", sgemm_naive, 16, dim3(16, 16));
    check("sgemm_tiled", sgemm_tiled<16>, 16, dim3(16, 16));
    check("sgemm_registers", sgemm_registers<64, 8, 4>, 64, 256);
    return finish();
}
