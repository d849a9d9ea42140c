// Layers of a convolutional network, and a product with quantized weights.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <float.h>

struct Shape {
    int channels, height, width;
};

__global__ void convolve_relu(float *output, const float *input, const float *filters, Shape shape,
                              int filter_count, int count) {
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
         index += blockDim.x * gridDim.x) {
        int x = index % shape.width, y = index / shape.width % shape.height;
        int filter = index / shape.width / shape.height % filter_count,
            image = index / shape.width / shape.height / filter_count;
        float sum = 0;
        for (int channel = 0; channel < shape.channels; channel++)
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) {
                    int row = y + i - 1, column = x + j - 1;
                    if (row >= 0 && row < shape.height && column >= 0 && column < shape.width)
                        sum += input[((image * shape.channels + channel) * shape.height + row) *
                                         shape.width +
                                     column] *
                               filters[((filter * shape.channels + channel) * 3 + i) * 3 + j];
                }
        output[index] = sum > 0 ? sum : 0;
    }
}

__global__ void max_pool(float *output, const float *input, Shape shape, int window, int count) {
    const int height = shape.height / window, width = shape.width / window;
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
         index += blockDim.x * gridDim.x) {
        int left = index % width * window, top = index / width % height * window;
        const float *plane = input + index / width / height * shape.height * shape.width;
        float peak = -FLT_MAX;
        for (int y = top; y < min(top + window, shape.height); y++)
            for (int x = left; x < min(left + window, shape.width); x++)
                peak = fmaxf(peak, plane[y * shape.width + x]);
        output[index] = peak;
    }
}

// Thirty-two weights of four bits each, and their common scale.
struct Group {
    float scale;
    uint8_t nibbles[16];
};

__global__ void quantized_product(float *output, const Group *weights, const int8_t *input,
                                  int groups) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int group = threadIdx.x; group < groups; group += 32) {
        const Group &packed = weights[row * groups + group];
        const int8_t *values = input + group * 32;
        int dot = 0;
#pragma unroll
        for (int i = 0; i < 16; i++)
            dot += ((packed.nibbles[i] & 15) - 8) * values[i] +
                   ((packed.nibbles[i] >> 4) - 8) * values[i + 16];
        sum += packed.scale * dot;
    }
    for (int mask = 16; mask; mask /= 2)
        sum += __shfl_xor_sync(~0u, sum, mask);
    if (threadIdx.x == 0)
        output[row] = sum;
}

static void check_image_layers() {
    const int images = sized(2, 4, 64), channels = sized(4, 8, 32), side = sized(12, 28, 56),
              filter_count = sized(4, 16, 32), plane = side * side;
    const Shape shape = {channels, side, side};
    Buffer<float> input(images * channels * plane, uniform()),
        filters(filter_count * channels * 9, uniform());
    Buffer<float> features(images * filter_count * plane), pooled(input.count / 4);
    run("convolve_relu", [&] {
        convolve_relu<<<blocks_for(features.count, 256), 128>>>(
            features.device, input.device, filters.device, shape, filter_count, features.count);
    });
    expect_near("features", features, 2e-5, [&](int i) {
        return fmax(
            0, sum_over(channels * 9, [&](int k) {
                unsigned x = i % side + k % 3 - 1, y = i / side % side + k / 3 % 3 - 1;
                if (x >= (unsigned)side || y >= (unsigned)side)
                    return 0.0f;
                return input[(i / plane / filter_count * channels + k / 9) * plane + y * side + x] *
                       filters[i / plane % filter_count * channels * 9 + k];
            }));
    });

    run("max_pool", [&] {
        max_pool<<<blocks_for(pooled.count, 256), 128>>>(pooled.device, input.device, shape, 2,
                                                         pooled.count);
    });
    expect_equal("pooled", pooled, [&](int i) {
        const float *corner = &input[i / (side / 2) * 2 * side + i % (side / 2) * 2];
        return fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[side], corner[side + 1]));
    });
}

static void check_quantized() {
    const int rows = sized(8, 512, 32768), groups = 128;
    Buffer<Group> weights(rows * groups, [](int) {
        Group group = {random_float(0, 0.001f), {}};
        for (uint8_t &pair : group.nibbles)
            pair = random_bits();
        return group;
    });
    Buffer<int8_t> input(groups * 32, below(256));
    Buffer<float> output(rows);
    run("quantized_product", [&] {
        quantized_product<<<rows / 4, dim3(32, 4)>>>(output.device, weights.device, input.device,
                                                     groups);
    });
    expect_near("quantized_product", output, 2e-5, [&](int row) {
        return sum_over(groups * 32, [&](int i) {
            const Group &group = weights[row * groups + i / 32];
            return (double)group.scale * ((group.nibbles[i % 16] >> (i & 16) / 4 & 15) - 8) *
                   input[i];
        });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_image_layers();
    check_quantized();
    return finish();
}
