// Stencils: 3x3 weights, seven points in a volume, and heat flow through a tile with a halo.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

struct Weights {
    float at[3][3];
};

__global__ void stencil_3x3(float *output, const float *input, Weights weights, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    float sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum += weights.at[i][j] * input[(y + i - 1) * n + x + j - 1];
    output[y * n + x] = sum;
}

// Each thread marches along z, and keeps its column's three values in registers.
__global__ void laplacian_3d(double *__restrict__ output, const double *__restrict__ input, int nx,
                             int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1)
        return;
    auto at = [=](int i, int j, int k) { return i + nx * (j + ny * k); };
    double under = input[at(x, y, 0)], here = input[at(x, y, 1)];
    for (int z = 1; z < nz - 1; z++) {
        double over = input[at(x, y, z + 1)];
        output[at(x, y, z)] = under + over + input[at(x - 1, y, z)] + input[at(x + 1, y, z)] +
                              input[at(x, y - 1, z)] + input[at(x, y + 1, z)] - 6 * here;
        under = here;
        here = over;
    }
}

const int TILE = 16;

__host__ __device__ inline int clamp_index(int index, int count) {
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

__global__ void heat_step(float *next, const float *temperature, const float *power, int n,
                          float capacity, float resistance) {
    __shared__ float tile[TILE + 2][TILE + 2];
    int left = blockIdx.x * TILE - 1, top = blockIdx.y * TILE - 1;
    for (int i = threadIdx.y * TILE + threadIdx.x; i < (TILE + 2) * (TILE + 2); i += TILE * TILE) {
        int row = i / (TILE + 2), column = i % (TILE + 2);
        tile[row][column] =
            temperature[clamp_index(top + row, n) * n + clamp_index(left + column, n)];
    }
    __syncthreads();
    int x = threadIdx.x + 1, y = threadIdx.y + 1, index = (top + y) * n + left + x;
    float here = tile[y][x];
    float flow = (tile[y - 1][x] + tile[y + 1][x] - 2.0f * here) / resistance +
                 (tile[y][x - 1] + tile[y][x + 1] - 2.0f * here) / resistance;
    next[index] = here + (power[index] + flow) / capacity;
}

static bool is_inside(int index, int count) {
    return index > 0 && index < count - 1;
}

static void check_plane() {
    const int n = sized(64, 256, 6144);
    const dim3 grid(n / TILE, n / TILE), block(TILE, TILE);
    const Weights weights = {{{0.2f, 0.5f, -0.8f}, {-0.3f, 0.6f, -0.9f}, {0.4f, 0.7f, 0.1f}}};
    Buffer<float> input(n * n, uniform()), power(n * n, uniform()), output(n * n, filled_with(0));
    run("stencil_3x3",
        [&] { stencil_3x3<<<grid, block>>>(output.device, input.device, weights, n); });
    expect_near("stencil_3x3", output, 1e-5, [&](int i) {
        if (!is_inside(i % n, n) || !is_inside(i / n, n))
            return 0.0;
        return sum_over(9, [&](int k) {
            return weights.at[k / 3][k % 3] * input[i + (k / 3 - 1) * n + k % 3 - 1];
        });
    });

    run("heat_step", [&] {
        heat_step<<<grid, block>>>(output.device, input.device, power.device, n, 3.0f, 7.0f);
    });
    expect_near("heat_step", output, 1e-5, [&](int i) {
        auto at = [&](int down, int right) {
            return (double)input[clamp_index(i / n + down, n) * n + clamp_index(i % n + right, n)];
        };
        return input[i] +
               (power[i] + (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0)) / 7) / 3;
    });
}

static void check_volume() {
    const int nx = sized(32, 128, 512), ny = sized(12, 64, 512), nz = sized(24, 32, 96),
              plane = nx * ny;
    Buffer<double> input(plane * nz, uniform()), output(plane * nz, filled_with(0));
    run("laplacian_3d", [&] {
        laplacian_3d<<<dim3(nx / 32, ny / 4), dim3(32, 4)>>>(output.device, input.device, nx, ny,
                                                             nz);
    });
    expect_near("laplacian_3d", output, 1e-13, [&](int i) {
        if (!is_inside(i % nx, nx) || !is_inside(i / nx % ny, ny) || !is_inside(i / plane, nz))
            return 0.0;
        return input[i - 1] + input[i + 1] + input[i - nx] + input[i + nx] + input[i - plane] +
               input[i + plane] - 6 * input[i];
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_plane();
    check_volume();
    return finish();
}
