// The row-wise and element-wise layers of a transformer.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int THREADS = 128;

struct Add {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
};

struct Max {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

template <typename Combine>
__device__ __forceinline__ float warp_reduce(float value, Combine combine) {
#pragma unroll
    for (int mask = 16; mask > 0; mask >>= 1)
        value = combine(value, __shfl_xor_sync(0xffffffff, value, mask));
    return value;
}

template <typename Combine>
__device__ float block_reduce(float value, Combine combine, float identity) {
    __shared__ float partial[THREADS / 32];
    int lane = threadIdx.x % 32;
    value = warp_reduce(value, combine);
    __syncthreads();
    if (lane == 0)
        partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_reduce(lane < THREADS / 32 ? partial[lane] : identity, combine);
}

__global__ void softmax(float *output, const float *input, int columns) {
    input += (size_t)blockIdx.x * columns;
    output += (size_t)blockIdx.x * columns;
    float peak = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < columns; i += THREADS)
        peak = fmaxf(peak, input[i]);
    peak = block_reduce(peak, Max(), -INFINITY);
    for (int i = threadIdx.x; i < columns; i += THREADS)
        sum += output[i] = expf(input[i] - peak);
    sum = block_reduce(sum, Add(), 0);
    for (int i = threadIdx.x; i < columns; i += THREADS)
        output[i] /= sum;
}

__global__ void layer_norm(float *__restrict__ output, const float *__restrict__ input,
                           const float *__restrict__ gain, const float *__restrict__ bias,
                           int columns) {
    const float *row = input + (size_t)blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
        sum += row[i];
        squares += row[i] * row[i];
    }
    float mean = block_reduce(sum, Add(), 0) / columns;
    float scale = rsqrtf(block_reduce(squares, Add(), 0) / columns - mean * mean + 1e-5f);
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        output[(size_t)blockIdx.x * columns + i] = (row[i] - mean) * scale * gain[i] + bias[i];
}

template <typename T, int N> struct alignas(sizeof(T) * N) Pack { T values[N]; };

__global__ void bias_gelu(float *output, const float *input, const float *bias, int columns,
                          int count) {
    using Four = Pack<float, 4>;
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (first >= count)
        return;
    Four pack = *reinterpret_cast<const Four *>(input + first),
         offsets = *reinterpret_cast<const Four *>(bias + first % columns);
    for (int i = 0; i < 4; i++) {
        float x = pack.values[i] + offsets.values[i];
        pack.values[i] = 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
    }
    *reinterpret_cast<Four *>(output + first) = pack;
}

__global__ void rotary_embedding(float *output, const float *input, int columns, int head_size,
                                 int positions) {
    int position = blockIdx.x % positions;
    for (int i = 2 * threadIdx.x; i < columns; i += 2 * blockDim.x) {
        float angle = position * powf(10000.0f, -(float)(i % head_size) / head_size);
        float cosine = cosf(angle), sine = sinf(angle);
        size_t index = (size_t)blockIdx.x * columns + i;
        float a = input[index], b = input[index + 1];
        output[index] = a * cosine - b * sine;
        output[index + 1] = a * sine + b * cosine;
    }
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int rows = sized(6, 128, 16384), columns = sized(1024, 2048, 2048),
              count = rows * columns;
    Buffer<float> input(count, uniform(-3, 3)), gain(columns, uniform()), bias(columns, uniform()),
        output(count);
    auto row_sum = [&](int index, auto term) {
        return sum_over(columns,
                        [&](int i) { return term((double)input[index - index % columns + i]); });
    };

    run("softmax", [&] { softmax<<<rows, THREADS>>>(output.device, input.device, columns); });
    expect_near("softmax", output, 1e-8, [&](int i) {
        return exp((double)input[i]) / row_sum(i, [](double x) { return exp(x); });
    });

    run("layer_norm", [&] {
        layer_norm<<<rows, THREADS>>>(output.device, input.device, gain.device, bias.device,
                                      columns);
    });
    expect_near("layer_norm", output, 1e-5, [&](int i) {
        double mean = row_sum(i, [](double x) { return x; }) / columns;
        double variance = row_sum(i, [=](double x) { return (x - mean) * (x - mean); }) / columns;
        return (input[i] - mean) / sqrt(variance + 1e-5) * gain[i % columns] + bias[i % columns];
    });

    run("bias_gelu", [&] {
        bias_gelu<<<blocks_for(count, 4 * THREADS), THREADS>>>(output.device, input.device,
                                                               bias.device, columns, count);
    });
    expect_near("bias_gelu", output, 1e-5, [&](int i) {
        double x = input[i] + bias[i % columns];
        return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    });

    run("rotary_embedding",
        [&] { rotary_embedding<<<rows, THREADS>>>(output.device, input.device, columns, 64, 50); });
    expect_near("rotary_embedding", output, 2e-4, [&](int i) {
        double angle = i / columns % 50 * pow(10000, -(i % 64 / 2) / 32.0);
        return input[i] * cos(angle) + (i % 2 ? input[i - 1] : -input[i + 1]) * sin(angle);
    });
    return finish();
}
