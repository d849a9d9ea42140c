// What may be assumed of a pointer: its space, its alignment, and whose copy it names.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

// Shared in odd lanes, global in even ones.
__global__ void mixed_spaces(int *out, int *global) {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int *pointer = threadIdx.x & 1 ? tile : global;
    out[threadIdx.x] = pointer[threadIdx.x];
}

// A pointer read from global memory may point to shared memory.
__global__ void pointer_table(int *out, int **table) {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    table[threadIdx.x] = tile + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = *table[threadIdx.x ^ 1];
}

// Offset 0 in shared memory is not the null pointer.
__global__ void first_shared(int *out) {
    __shared__ int tile[32];
    int *pointer = threadIdx.x & 1 ? tile : nullptr;
    out[threadIdx.x] = pointer != nullptr;
}

struct Pair {
    int a, b;
};

__device__ __noinline__ void bump(int *value) {
    *value += threadIdx.x;
}

// Each thread has its own copy of a parameter.
__global__ void private_parameter(int *out, Pair pair) {
    bump(threadIdx.x & 1 ? &pair.a : &pair.b);
    out[threadIdx.x] = pair.a + pair.b;
}

struct alignas(16) Wide {
    long long x, y;
};

// PTX-LABEL: .entry aligned_parameter(
// PTX: .param .align 16 .b8 {{.*}}[16]
extern "C" __global__ void aligned_parameter(int *out, char small, Wide wide) {
    out[threadIdx.x] = small + wide.x + wide.y;
}

struct Four {
    int a, b, c, d;
};

// Neighbouring accesses that have only their types' alignment.
__global__ void copy_structs(Four *__restrict__ out, const Four *__restrict__ in) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void copy_bytes(char *__restrict__ out, const char *__restrict__ in) {
    for (int i = 0; i < 16; i++)
        out[i] = in[i];
}

int main() {
    Buffer<int> out(32), in(32, below(1000));
    Buffer<int *> table(32);
    run("mixed_spaces", [&] { mixed_spaces<<<1, 32>>>(out.device, in.device); });
    expect_equal("mixed_spaces", out, [&](int t) { return t & 1 ? t : in[t]; });
    run("pointer_table", [&] { pointer_table<<<1, 32>>>(out.device, table.device); });
    expect_equal("pointer_table", out, [](int t) { return t ^ 1; });
    run("first_shared", [&] { first_shared<<<1, 32>>>(out.device); });
    expect_equal("first_shared", out, [](int t) { return t & 1; });
    run("private_parameter", [&] { private_parameter<<<1, 32>>>(out.device, {1, 2}); });
    expect_equal("private_parameter", out, [](int t) { return 3 + t; });
    run("aligned_parameter", [&] { aligned_parameter<<<1, 32>>>(out.device, -1, {20, 300}); });
    expect_equal("aligned_parameter", out, filled_with(319));

    run("copy_structs",
        [&] { copy_structs<<<1, 7>>>((Four *)(out.device + 1), (Four *)(in.device + 1)); });
    expect_equal("copy_structs", out, [&](int i) { return i >= 1 && i <= 28 ? in[i] : 319; });
    Buffer<char> bytes(18, below(100)), copy(18, filled_with(-1));
    run("copy_bytes", [&] { copy_bytes<<<1, 1>>>(copy.device + 1, bytes.device + 1); });
    expect_equal("copy_bytes", copy, [&](int i) { return i >= 1 && i <= 16 ? bytes[i] : -1; });
    return finish();
}
