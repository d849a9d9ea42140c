// Causal attention with a running softmax: each thread keeps one query's state in registers.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

template <int HEAD, int TILE>
__global__ void attention(float *__restrict__ output, const float *__restrict__ queries,
                          const float *__restrict__ keys, const float *__restrict__ values,
                          int length, float scale) {
    __shared__ float key_tile[TILE][HEAD], value_tile[TILE][HEAD];
    const size_t head = (size_t)blockIdx.y * length * HEAD;
    const int position = blockIdx.x * TILE + threadIdx.x;
    float query[HEAD], result[HEAD] = {0}, peak = -INFINITY, total = 0;
    for (int i = 0; i < HEAD; i++)
        query[i] = queries[head + position * HEAD + i] * scale;

    for (int first = 0; first <= blockIdx.x * TILE; first += TILE) {
        for (int i = threadIdx.x; i < TILE * HEAD; i += TILE) {
            key_tile[i / HEAD][i % HEAD] = keys[head + first * HEAD + i];
            value_tile[i / HEAD][i % HEAD] = values[head + first * HEAD + i];
        }
        __syncthreads();
        for (int other = 0; other < TILE && first + other <= position; other++) {
            float score = 0;
            for (int i = 0; i < HEAD; i++)
                score += query[i] * key_tile[other][i];
            float new_peak = fmaxf(peak, score);
            float fade = __expf(peak - new_peak), weight = __expf(score - new_peak);
            total = total * fade + weight;
            for (int i = 0; i < HEAD; i++)
                result[i] = result[i] * fade + weight * value_tile[other][i];
            peak = new_peak;
        }
        __syncthreads();
    }
    for (int i = 0; i < HEAD; i++)
        output[head + position * HEAD + i] = result[i] / total;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int HEAD = 16, TILE = 32, length = sized(64, 128, 1024), heads = sized(2, 64, 512),
              count = heads * length * HEAD;
    Buffer<float> queries(count, uniform()), keys(count, uniform()), values(count, uniform()),
        output(count);
    run("attention", [&] {
        attention<HEAD, TILE><<<dim3(length / TILE, heads), TILE>>>(
            output.device, queries.device, keys.device, values.device, length, 0.25f);
    });
    expect_near("attention", output, 2e-5, [&](int index) {
        int row = index / HEAD;
        double total = 0, result = 0;
        for (int other = row - row % length; other <= row; other++) {
            double weight = exp(
                sum_over(HEAD,
                         [&](int i) { return queries[row * HEAD + i] * keys[other * HEAD + i]; }) /
                4);
            total += weight;
            result += weight * values[other * HEAD + index % HEAD];
        }
        return result / total;
    });
    return finish();
}
