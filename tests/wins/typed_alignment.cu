// Alignment that the types give, of an aligned struct used through references; and that a test
// gives, of memcpy and memset.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

struct alignas(16) Lanes {
    short values[8];
};

__device__ int thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ void scramble(Lanes &to, const Lanes &from) {
    for (int k = 0; k < 8; k++)
        to.values[k] = from.values[k] ^ (k + 1);
}

__global__ void plain_struct(Lanes *out, const Lanes *in) {
    scramble(out[thread_number()], in[thread_number()]);
}

__global__ void plain_struct_restrict(Lanes *__restrict__ out, const Lanes *__restrict__ in) {
    scramble(out[thread_number()], in[thread_number()]);
}

// Two such structs are the same or apart, and each lane feeds only itself.
__global__ void ideal_struct(Lanes *out, const Lanes *in) {
    uint4 words = *(const uint4 *)(in + thread_number());
    *(uint4 *)(out + thread_number()) =
        make_uint4(words.x ^ 0x20001, words.y ^ 0x40003, words.z ^ 0x60005, words.w ^ 0x80007);
}

const int ROW = 16;

__global__ void plain_copy(float *to, const float *from, int) {
    memcpy(to + thread_number() * ROW, from + thread_number() * ROW, ROW * sizeof(float));
}

__global__ void ideal_copy(float *__restrict__ to, const float *__restrict__ from, int) {
    to += thread_number() * ROW;
    from += thread_number() * ROW;
    for (int k = 0; k < ROW; k++)
        to[k] = from[k];
}

__global__ void plain_counted(float *to, const float *from, int count) {
    memcpy(to + thread_number() * count, from + thread_number() * count, count * sizeof(float));
}

__global__ void ideal_counted(float *__restrict__ to, const float *__restrict__ from, int count) {
    to += thread_number() * count;
    from += thread_number() * count;
    for (int k = 0; k < count; k++)
        to[k] = from[k];
}

__global__ void plain_clear(float *to) {
    memset(to + thread_number() * ROW, 0, ROW * sizeof(float));
}

__global__ void ideal_clear(float *to) {
    to += thread_number() * ROW;
    for (int k = 0; k < ROW; k++)
        to[k] = 0;
}

void check_struct(const char *name, decltype(plain_struct) kernel) {
    const int blocks = sized(2, 16384);
    Buffer<short> in(blocks * 256 * 8, below(65536)), out(in.count);
    run(name, [&] { kernel<<<blocks, 256>>>((Lanes *)out.device, (Lanes *)in.device); });
    expect_equal(name, out, [&](int i) { return in[i] ^ (i % 8 + 1); });
}

void check_copy(const char *name, decltype(plain_copy) kernel, int row) {
    const int blocks = sized(2, 4096);
    Buffer<float> from(blocks * 256 * row, uniform()), to(from.count);
    run(name, [&] { kernel<<<blocks, 256>>>(to.device, from.device, row); });
    expect_equal(name, to, [&](int i) { return from[i]; });
}

void check_clear(const char *name, decltype(plain_clear) kernel) {
    const int blocks = sized(2, 4096);
    Buffer<float> to(blocks * 256 * ROW, uniform());
    run(name, [&] { kernel<<<blocks, 256>>>(to.device); });
    expect_equal(name, to, filled_with(0));
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_struct("plain_struct", plain_struct);
    check_struct("plain_struct_restrict", plain_struct_restrict);
    check_struct("ideal_struct", ideal_struct);
    check_copy("plain_copy", plain_copy, ROW);
    check_copy("ideal_copy", ideal_copy, ROW);
    check_copy("plain_counted", plain_counted, 64);
    check_copy("ideal_counted", ideal_counted, 64);
    check_clear("plain_clear", plain_clear);
    check_clear("ideal_clear", ideal_clear);
    return finish();
}
