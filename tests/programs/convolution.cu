// A separable blur, with its weights in constant memory.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int RADIUS = 8, TAPS = 2 * RADIUS + 1, WIDE = 16, TALL = 4, STEPS = 4;

__constant__ float weights[TAPS];

__global__ void blur_rows(float *output, const float *input, int width) {
    __shared__ float strip[TALL][(STEPS + 2) * WIDE];
    const int x = (blockIdx.x * STEPS - 1) * WIDE + threadIdx.x,
              y = blockIdx.y * TALL + threadIdx.y;
    input += y * width + x;
    output += y * width + x;
#pragma unroll
    for (int i = 0; i < STEPS + 2; i++)
        strip[threadIdx.y][threadIdx.x + i * WIDE] =
            x + i * WIDE >= 0 && x + i * WIDE < width ? input[i * WIDE] : 0;
    __syncthreads();
#pragma unroll
    for (int i = 1; i <= STEPS; i++) {
        float sum = 0;
#pragma unroll
        for (int tap = -RADIUS; tap <= RADIUS; tap++)
            sum += weights[RADIUS + tap] * strip[threadIdx.y][threadIdx.x + i * WIDE + tap];
        output[i * WIDE] = sum;
    }
}

__global__ void blur_columns(float *output, const float *input, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); row++)
        sum += weights[radius + row - y] * input[row * width + x];
    output[y * width + x] = sum;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int width = sized(128, 512, 8192), height = sized(32, 256, 4096);
    float taps[TAPS];
    for (float &tap : taps)
        tap = random_float();
    CUDA_CHECK(cudaMemcpyToSymbol(weights, taps, sizeof taps));
    Buffer<float> input(width * height, uniform()), output(width * height);
    auto blur = [&](int index, int position, int limit, int stride) {
        return sum_over(TAPS, [&](int tap) {
            int offset = tap - RADIUS;
            return position + offset >= 0 && position + offset < limit
                       ? taps[tap] * input[index + offset * stride]
                       : 0;
        });
    };

    run("blur_rows", [&] {
        blur_rows<<<dim3(width / WIDE / STEPS, height / TALL), dim3(WIDE, TALL)>>>(
            output.device, input.device, width);
    });
    expect_near("rows", output, 1e-5, [&](int i) { return blur(i, i % width, width, 1); });
    run("blur_columns", [&] {
        blur_columns<<<dim3(width / 32, height / 8), dim3(32, 8)>>>(output.device, input.device,
                                                                    width, height, RADIUS);
    });
    expect_near("columns", output, 1e-5, [&](int i) { return blur(i, i / width, height, width); });
    return finish();
}
