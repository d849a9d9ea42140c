// A struct of 264 bytes, passed by value, can be read in place: when it is passed on, when only its
// scalars are written, and when it is one of two.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int WEIGHTS = 64;

struct Filter {
    float weights[WEIGHTS];
    int count;
    float scale;
};

__device__ float &own_element(float *out) {
    return out[(blockIdx.y * WEIGHTS + blockIdx.x) * 32 + threadIdx.x];
}

__device__ __noinline__ float pick(const Filter &filter, int index) {
    return filter.weights[index] * filter.scale;
}

__global__ void plain_call(float *out, Filter filter) {
    own_element(out) = pick(filter, blockIdx.x);
}

__global__ void ideal_call(float *out, const __grid_constant__ Filter filter) {
    own_element(out) = pick(filter, blockIdx.x);
}

__global__ void plain_write(float *out, Filter filter) {
    if (filter.count > 63)
        filter.count = 63;
    filter.scale *= 2;
    own_element(out) = filter.weights[blockIdx.x] * filter.scale + filter.count;
}

__global__ void ideal_write(float *out, Filter filter) {
    int count = min(filter.count, 63);
    own_element(out) = filter.weights[blockIdx.x] * (filter.scale * 2) + count;
}

__global__ void plain_choice(float *out, Filter first, Filter second) {
    const Filter &chosen = blockIdx.y ? first : second;
    own_element(out) = chosen.weights[blockIdx.x];
}

__global__ void ideal_choice(float *out, const __grid_constant__ Filter first,
                             const __grid_constant__ Filter second) {
    const Filter &chosen = blockIdx.y ? first : second;
    own_element(out) = chosen.weights[blockIdx.x];
}

Filter random_filter() {
    Filter filter = {{}, 100, 3};
    for (float &weight : filter.weights)
        weight = random_float();
    return filter;
}

// `wanted` takes a block's x and y.
template <typename Wanted, typename... Filters>
void check(const char *name, void (*kernel)(float *, Filters...), Wanted wanted,
           Filters... filters) {
    const int rows = sized(2, 4096);
    Buffer<float> out(rows * WEIGHTS * 32);
    run(name, [&] { kernel<<<dim3(WEIGHTS, rows), 32>>>(out.device, filters...); });
    expect_near(name, out, 1e-6, [&](int i) { return wanted(i / 32 % WEIGHTS, i / 32 / WEIGHTS); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    Filter first = random_filter(), second = random_filter();
    auto scaled = [&](int x, int) { return first.weights[x] * 3; };
    auto shifted = [&](int x, int) { return first.weights[x] * 6 + 63; };
    auto chosen = [&](int x, int y) { return (y ? first : second).weights[x]; };
    check("plain_call", plain_call, scaled, first);
    check("ideal_call", ideal_call, scaled, first);
    check("plain_write", plain_write, shifted, first);
    check("ideal_write", ideal_write, shifted, first);
    check("plain_choice", plain_choice, chosen, first, second);
    check("ideal_choice", ideal_choice, chosen, first, second);
    return finish();
}
