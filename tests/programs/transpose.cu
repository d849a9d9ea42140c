// Transposes of a matrix, and a permutation of a tensor's axes.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int TILE = 32, ROWS_AT_ONCE = 8;

__global__ void transpose_naive(float *output, const float *input, int width, int height) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int i = 0; i < TILE; i += ROWS_AT_ONCE)
        if (x < width && y + i < height)
            output[x * height + y + i] = input[(y + i) * width + x];
}

__global__ void transpose_tiled(float *output, const float *input, int width, int height) {
    __shared__ float tile[TILE][TILE + 1]; // The extra column avoids bank conflicts.
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int i = 0; i < TILE; i += ROWS_AT_ONCE)
        if (x < width && y + i < height)
            tile[threadIdx.y + i][threadIdx.x] = input[(y + i) * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int i = 0; i < TILE; i += ROWS_AT_ONCE)
        if (x < height && y + i < width)
            output[(y + i) * height + x] = tile[threadIdx.x][threadIdx.y + i];
}

struct Layout {
    int64_t sizes[3], strides[3];
};

__global__ void permute_axes(float *output, const float *input, Layout layout, int64_t count) {
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += blockDim.x * gridDim.x) {
        int64_t rest = i, source = 0;
        for (int axis = 2; axis >= 0; axis--) {
            source += rest % layout.sizes[axis] * layout.strides[axis];
            rest /= layout.sizes[axis];
        }
        output[i] = input[source];
    }
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int width = sized(100, 500, 8000), height = sized(70, 260, 4100), count = width * height;
    Buffer<float> input(count, uniform());
    auto check = [&](const char *name, auto kernel) {
        Buffer<float> output(count);
        dim3 grid(blocks_for(width, TILE), blocks_for(height, TILE)), block(TILE, ROWS_AT_ONCE);
        run(name, [&] { kernel<<<grid, block>>>(output.device, input.device, width, height); });
        expect_equal(name, output, [&](int i) { return input[i % height * width + i / height]; });
    };
    check("transpose_naive", transpose_naive);
    check("transpose_tiled", transpose_tiled);

    // From [height][groups][20] to [groups][height][20].
    Buffer<float> output(count);
    Layout layout = {{width / 20, height, 20}, {20, width, 1}};
    run("permute_axes", [&] {
        permute_axes<<<blocks_for(count, 1024), 128>>>(output.device, input.device, layout, count);
    });
    expect_equal("permute_axes", output, [&](int i) {
        return input[i / 20 % height * width + i / 20 / height * 20 + i % 20];
    });
    return finish();
}
