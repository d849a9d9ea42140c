// Division by a value that the loop does not change. A reciprocal, made once, turns each division
// into a high product and one correction.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

typedef unsigned long long Key;

struct Divided {
    int quotient, remainder;
};

struct PlainDivisor {
    int value;
    __device__ Divided divide(int dividend) const {
        return {dividend / value, dividend % value};
    }
};

// For a positive divisor, and dividends that are not negative.
struct FastDivisor {
    unsigned value, reciprocal;
    __device__ FastDivisor(unsigned divisor) : value(divisor), reciprocal(~0u / divisor) {
    }
    __device__ Divided divide(unsigned dividend) const {
        unsigned quotient = __umulhi(dividend, reciprocal), remainder = dividend - quotient * value;
        if (remainder >= value) {
            quotient++;
            remainder -= value;
        }
        return {(int)quotient, (int)remainder};
    }
};

template <typename Divisor>
__device__ void gather(float *__restrict__ out, const float *__restrict__ in, int count,
                       Divisor channels, Divisor height, Divisor width, int4 strides) {
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        Divided x = width.divide(i), y = height.divide(x.quotient), z = channels.divide(y.quotient);
        out[i] = in[z.quotient * strides.x + z.remainder * strides.y + y.remainder * strides.z +
                    x.remainder * strides.w];
    }
}

__global__ void plain_gather(float *__restrict__ out, const float *__restrict__ in, int count,
                             int channels, int height, int width, int4 strides) {
    gather<PlainDivisor>(out, in, count, {channels}, {height}, {width}, strides);
}

__global__ void ideal_gather(float *__restrict__ out, const float *__restrict__ in, int count,
                             int channels, int height, int width, int4 strides) {
    if (channels > 0 && height > 0 && width > 0 && count > 0 &&
        1ull * gridDim.x * blockDim.x + count < 1ull << 31)
        gather<FastDivisor>(out, in, count, channels, height, width, strides);
    else
        gather<PlainDivisor>(out, in, count, {channels}, {height}, {width}, strides);
}

__global__ void plain_scale(unsigned *values, int count, unsigned divisor) {
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += 256)
        values[i] /= divisor;
}

__global__ void ideal_scale(unsigned *values, int count, unsigned divisor) {
    if ((int)threadIdx.x >= count)
        return;
    unsigned reciprocal = ~0u / divisor;
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += 256) {
        unsigned quotient = __umulhi(values[i], reciprocal);
        values[i] = quotient + (values[i] - quotient * divisor >= divisor);
    }
}

__global__ void plain_slots(Key *__restrict__ slots, const Key *__restrict__ keys, int count,
                            Key size) {
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        slots[i] = keys[i] % size;
}

__global__ void ideal_slots(Key *__restrict__ slots, const Key *__restrict__ keys, int count,
                            Key size) {
    if ((int)threadIdx.x >= count)
        return;
    Key reciprocal = ~0ull / size;
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        Key rest = keys[i] - __umul64hi(keys[i], reciprocal) * size;
        slots[i] = rest >= size ? rest - size : rest;
    }
}

// From channels last to channels first.
void check_gather(const char *name, decltype(plain_gather) kernel) {
    const int images = sized(2, 2048), channels = 12, height = 28, width = 30;
    const int area = height * width, count = images * channels * area;
    const int4 strides = {channels * area, 1, width * channels, channels};
    Buffer<float> in(count, uniform()), out(count);
    run(name, [&] {
        kernel<<<blocks_for(count, 16 * 256), 256>>>(out.device, in.device, count, channels, height,
                                                     width, strides);
    });
    expect_equal(name, out, [&](int i) {
        return in[i / strides.x * strides.x + i % area * channels + i / area % channels];
    });
}

void check_scale(const char *name, decltype(plain_scale) kernel) {
    const int count = sized(32, 4096) * 256;
    Buffer<unsigned> values(count, [](size_t) { return random_bits(); });
    run(name, [&] { kernel<<<1, 256>>>(values.device, count, 1000); });
    expect_equal(name, values, [&](int i) { return values[i] / 1000; });
}

void check_slots(const char *name, decltype(plain_slots) kernel) {
    const int count = sized(32, 4096) * 256;
    const Key size = 1000003;
    Buffer<Key> keys(count, [](size_t) { return (Key)random_bits() * random_bits(); });
    Buffer<Key> slots(count);
    run(name, [&] { kernel<<<1, 256>>>(slots.device, keys.device, count, size); });
    expect_equal(name, slots, [&](int i) { return keys[i] % size; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_gather("plain_gather", plain_gather);
    check_gather("ideal_gather", ideal_gather);
    check_scale("plain_scale", plain_scale);
    check_scale("ideal_scale", ideal_scale);
    check_slots("plain_slots", plain_slots);
    check_slots("ideal_slots", ideal_slots);
    return finish();
}
