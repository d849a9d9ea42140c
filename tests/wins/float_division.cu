// IEEE division of many values by one. Within a safe range, one correctly rounded reciprocal, a
// product and two fused corrections give the same bits.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

template <typename T> struct alignas(16) Group { T values[8]; };

template <typename T> __device__ bool is_moderate(T value) {
    return (fabs(value) > T(0x1p-40)) & (fabs(value) < T(0x1p40));
}

template <typename T> __device__ T quotient(T dividend, T divisor, T reciprocal) {
    T estimate = dividend * reciprocal;
    return fma(fma(-divisor, estimate, dividend), reciprocal, estimate);
}

template <typename T> __device__ void divide(Group<T> *out, const Group<T> *in, T divisor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Group<T> group = in[i];
    for (T &value : group.values)
        value /= divisor;
    out[i] = group;
}

template <typename T> __device__ void multiply(Group<T> *out, const Group<T> *in, T divisor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Group<T> group = in[i];
    bool is_safe = is_moderate(divisor);
    for (T value : group.values)
        is_safe &= is_moderate(value);
    if (is_safe) {
        T reciprocal = 1 / divisor;
        for (T &value : group.values)
            value = quotient(value, divisor, reciprocal);
        out[i] = group;
    } else {
#pragma unroll 1
        for (int k = 0; k < 8; k++)
            out[i].values[k] = in[i].values[k] / divisor;
    }
}

__global__ void plain_float(Group<float> *out, const Group<float> *in, float divisor) {
    divide(out, in, divisor);
}

__global__ void ideal_float(Group<float> *out, const Group<float> *in, float divisor) {
    multiply(out, in, divisor);
}

__global__ void plain_double(Group<double> *out, const Group<double> *in, double divisor) {
    divide(out, in, divisor);
}

__global__ void ideal_double(Group<double> *out, const Group<double> *in, double divisor) {
    multiply(out, in, divisor);
}

const float DIVISOR = 255;

__global__ void plain_constant(Group<float> *out, const Group<float> *in, float) {
    divide(out, in, DIVISOR);
}

__global__ void ideal_constant(Group<float> *out, const Group<float> *in, float) {
    multiply(out, in, DIVISOR);
}

__global__ void plain_loop(float *values, int count, float divisor) {
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += 256)
        values[i] /= divisor;
}

__global__ void ideal_loop(float *values, int count, float divisor) {
    float reciprocal = 1 / divisor;
    bool is_safe = is_moderate(divisor);
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += 256) {
        float value = values[i];
        values[i] =
            is_safe & is_moderate(value) ? quotient(value, divisor, reciprocal) : value / divisor;
    }
}

template <typename T>
void check_groups(const char *name, void (*kernel)(Group<T> *, const Group<T> *, T)) {
    const int groups = sized(2, 16384) * 256;
    Buffer<T> in(groups * 8, uniform(-100, 100)), out(groups * 8);
    run(name, [&] {
        kernel<<<groups / 256, 256>>>((Group<T> *)out.device, (Group<T> *)in.device, DIVISOR);
    });
    expect_equal(name, out, [&](int i) { return in[i] / DIVISOR; });
}

void check_loop(const char *name, decltype(plain_loop) kernel) {
    const int count = sized(32, 4096) * 256;
    Buffer<float> values(count, uniform(-100, 100));
    run(name, [&] { kernel<<<1, 256>>>(values.device, count, DIVISOR); });
    expect_equal(name, values, [&](int i) { return values[i] / DIVISOR; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_groups("plain_float", plain_float);
    check_groups("ideal_float", ideal_float);
    check_groups("plain_double", plain_double);
    check_groups("ideal_double", ideal_double);
    check_groups("plain_constant", plain_constant);
    check_groups("ideal_constant", ideal_constant);
    check_loop("plain_loop", plain_loop);
    check_loop("ideal_loop", ideal_loop);
    return finish();
}
