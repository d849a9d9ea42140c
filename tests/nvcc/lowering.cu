// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// C++ whose lowered C would mean something else, if read as plain C.

#include "Inputs/check.cuh"

// Alignment that comes from an empty base or member, or from a flattened base.
struct alignas(32) Empty {};
template <class Base> struct OnEmpty : Base { int value; };
struct Overlapping {
    [[no_unique_address]] Empty empty;
    int value;
};
namespace {
struct alignas(16) Padded {
    float x;
    __host__ __device__ Padded() {
    }
};
struct InPadding : Padded {
    int value;
};
struct Deeper : InPadding {
    char more;
};
} // namespace

template <class T> struct After {
    char first;
    T inner;
};

template <class T> __global__ void read_inner(char, After<T> copy, After<T> *array) {
    array[1].inner.value = copy.inner.value + array[0].inner.value;
}

template <class T> void check_alignment() {
    After<T> *array = managed<After<T>>(2);
    array[0].inner.value = 21;
    read_inner<<<1, 1>>>('x', array[0], array);
    wait_for_device();
    assert(array[1].inner.value == 42);
}

// Globals with the names of parameters and loop variables.
__device__ int count = 100, x = 7;
__constant__ int step = 1000;
__shared__ int total;

__device__ int by_default(int value = count) {
    return value;
}

__global__ void shadow(int *out, int count, float2 x) {
    out[0] = count + ::count;
    out[1] = by_default() + x.x + ::x;
    ::total = 0;
    for (int step = 0, total = 1; step < 2; step++)
        ::total += step + ::step + total;
    out[2] = total;
    ::count++;
}

// C++17 orders these operands, and lowered C does not spell that out.
__global__ void order(int *out) {
    int ticks = 0;
    auto tick = [&] { return ++ticks; };
    out[tick()] = tick();
    out[tick()] += tick();
    out[0] = tick() << tick();
}

int main() {
    check_alignment<OnEmpty<Empty>>();
    check_alignment<Overlapping>();
    check_alignment<InPadding>();
    check_alignment<Deeper>();

    int *out = managed<int>(8), count_after;
    shadow<<<1, 1>>>(out, 5, {2, 0});
    wait_for_device();
    assert(cudaMemcpyFromSymbol(&count_after, count, sizeof(int)) == cudaSuccess);
    assert(out[0] == 105 && out[1] == 109 && out[2] == 2003 && count_after == 101);

    order<<<1, 1>>>(out);
    wait_for_device();
    assert(out[2] == 1 && out[4] == 3 && out[0] == 5 << 6);
}
