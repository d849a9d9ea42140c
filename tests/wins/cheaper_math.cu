// Arithmetic that has a cheaper form with the same bits: doubles that cannot change a float result,
// the sine and cosine of one angle, and a remainder by a power of two.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__device__ int thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void plain_half(float *x) {
    x[thread_number()] = x[thread_number()] * 0.5;
}

__global__ void ideal_half(float *x) {
    x[thread_number()] = x[thread_number()] * 0.5f;
}

__global__ void plain_inverse(float *x) {
    x[thread_number()] = 1.0 / x[thread_number()];
}

__global__ void ideal_inverse(float *x) {
    x[thread_number()] = 1.0f / x[thread_number()];
}

__global__ void plain_root(float *x) {
    x[thread_number()] = sqrt((double)x[thread_number()]);
}

__global__ void ideal_root(float *x) {
    x[thread_number()] = sqrtf(x[thread_number()]);
}

__global__ void plain_select(float *sums, const float *terms, const int *is_wanted) {
    float sum = sums[thread_number()];
    for (int k = 0; k < 4; k++)
        sum += is_wanted[k] ? terms[k] : 0.0;
    sums[thread_number()] = sum;
}

__global__ void ideal_select(float *sums, const float *terms, const int *is_wanted) {
    float sum = sums[thread_number()];
    for (int k = 0; k < 4; k++)
        sum += is_wanted[k] ? terms[k] : 0.0f;
    sums[thread_number()] = sum;
}

__global__ void plain_sincos(float2 *points, const float *angles) {
    float angle = angles[thread_number()];
    points[thread_number()] = make_float2(sinf(angle), cosf(angle));
}

__global__ void ideal_sincos(float2 *points, const float *angles) {
    float sine, cosine;
    sincosf(angles[thread_number()], &sine, &cosine);
    points[thread_number()] = make_float2(sine, cosine);
}

template <bool masks> __device__ void sum_as_tree(float *sums, const float *in) {
    extern __shared__ float partial[];
    unsigned t = threadIdx.x;
    partial[t] = in[thread_number()];
    __syncthreads();
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        if ((masks ? t & (2 * distance - 1) : t % (2 * distance)) == 0)
            partial[t] += partial[t + distance];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

__global__ void plain_tree(float *sums, const float *in) {
    sum_as_tree<false>(sums, in);
}

__global__ void ideal_tree(float *sums, const float *in) {
    sum_as_tree<true>(sums, in);
}

int blocks() {
    return sized(2, 65536);
}

void check_each(const char *name, decltype(plain_half) kernel, double (*wanted)(double)) {
    Buffer<float> x(blocks() * 256, uniform(0.1, 100));
    run(name, [&] { kernel<<<blocks(), 256>>>(x.device); });
    expect_equal(name, x, [&](int i) { return wanted(x[i]); });
}

void check_select(const char *name, decltype(plain_select) kernel) {
    Buffer<float> sums(blocks() * 256, uniform()), terms(4, uniform());
    Buffer<int> is_wanted(4, [](size_t k) { return k != 2; });
    run(name, [&] { kernel<<<blocks(), 256>>>(sums.device, terms.device, is_wanted.device); });
    expect_equal(name, sums, [&](int i) { return sums[i] + terms[0] + terms[1] + terms[3]; });
}

void check_sincos(const char *name, decltype(plain_sincos) kernel) {
    Buffer<float> angles(blocks() * 256, uniform(-10, 10)), points(angles.count * 2);
    run(name, [&] { kernel<<<blocks(), 256>>>((float2 *)points.device, angles.device); });
    expect_near(name, points, 3e-7, [&](int i) {
        double angle = angles[i / 2];
        return i % 2 ? cos(angle) : sin(angle);
    });
}

void check_tree(const char *name, decltype(plain_tree) kernel) {
    Buffer<float> in(blocks() * 256, uniform()), sums(blocks());
    run(name, [&] { kernel<<<blocks(), 256, 256 * sizeof(float)>>>(sums.device, in.device); });
    expect_near(name, sums, 1e-5,
                [&](int i) { return sum_over(256, [&](int t) { return in[i * 256 + t]; }); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    auto half = [](double x) { return x / 2; };
    auto inverse = [](double x) { return 1 / x; };
    check_each("plain_half", plain_half, half);
    check_each("ideal_half", ideal_half, half);
    check_each("plain_inverse", plain_inverse, inverse);
    check_each("ideal_inverse", ideal_inverse, inverse);
    check_each("plain_root", plain_root, sqrt);
    check_each("ideal_root", ideal_root, sqrt);
    check_select("plain_select", plain_select);
    check_select("ideal_select", ideal_select);
    check_sincos("plain_sincos", plain_sincos);
    check_sincos("ideal_sincos", ideal_sincos);
    check_tree("plain_tree", plain_tree);
    check_tree("ideal_tree", ideal_tree);
    return finish();
}
