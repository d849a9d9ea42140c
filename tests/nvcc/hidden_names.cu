// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// RUN: not nvcc-open -w -std=c++20 -DREFUSED -ptx %s -o %t.ptx 2>&1 | FileCheck %s
// A parameter, loop variable or condition variable hides nothing that the C++ means beside it.

#include "Inputs/check.cuh"

// The host fills each of these, and not the other.
__constant__ int scale;
__constant__ int offset;
__device__ int times(int x, int scale) {
    return x * scale;
}

enum Axis { X, Y, Z };
__device__ int second(const int *a, int Y) {
    return a[Axis::Y];
}
__device__ int axis(Axis a = Y) {
    return a;
}
__device__ int axis_by_default(int Y) {
    return axis();
}

// The front end spells this `auto` as `real`.
typedef float real;
__device__ real norm2(float a, float b) {
    return a * a + b * b;
}
__device__ float magnitude(float real, float imag) {
    auto n = norm2(real, imag);
    return n;
}

struct Params;
__device__ int size_of(const Params &params);
__constant__ struct Params { int n; } params = {6};
__device__ int size_of(const Params &params) {
    return params.n;
}

struct Guard {
    int *log, id;
    __device__ ~Guard() {
        *log = *log * 10 + id;
    }
};
__device__ void nested(int *log, int r) {
    if (Guard g{log, 1}; r)
        if (Guard g{log, 2}; r)
            return;
}

__device__ int inner_extern(int *tile) {
    {
        extern __shared__ int tile[];
        return tile[0];
    }
}

__device__ int count(5);
__device__ int get(int v = count) {
    return v;
}
__device__ int parenthesized(int count) {
    return get();
}

extern "C" {
__device__ int size = 3;
__device__ int twice(int x) {
    return 2 * x;
}
}
struct Sized {
    int s = size;
};
struct Member {
    int size, both;
    __device__ Member(int size) : size(size), both(1 * size + ::size) {
    }
};
__device__ int member_default(int size) {
    return Sized{}.s + Member(size).both * 10;
}
__device__ int through_pointer(int (*twice)(int)) {
    return twice(1) * 10 + ::twice(1);
}
__device__ float library_function(float sqrtf) {
    float (*volatile root)(float) = ::sqrtf;
    return root(sqrtf);
}

__device__ int (*choice(real(size)))(int) {
    return size + ::size == 4 ? twice : nullptr;
}

__device__ int lane(int t = threadIdx.x) {
    return t;
}
__device__ int built_in(uint3 threadIdx) {
    return lane();
}

// The front end declares both variables before it initializes either.
__device__ int earlier_initializer(int n) {
    for (int first = n, n = 3;;)
        return first * 10 + n;
}

__device__ int rows[2][2] = {{1, 2}, {3, 4}}, row = 1;
__device__ int in_range_and_lambda(int count) {
    int sum = 0;
    for (int row : rows[row])
        sum += row;
    struct Local {
        int count;
    } local{100};
    if (sum)
        goto count;
count:
    return sum + local.count + [count] { return count * 1000 + ::count * 10; }();
}

#ifdef REFUSED
enum class Other { count };
__device__ int by_using_enum(int count) {
    {
        // CHECK: hidden_names.cu:[[@LINE+1]]: error: nvopencc cannot tell what 'count' means
        using enum Other;
        return (int)count;
    }
}
__global__ void refused(int *out) {
    *out = by_using_enum(*out);
}
#endif

__global__ void check(int one) {
    extern __shared__ int tile[];
    tile[0] = 2;
    int a[3] = {10, 20, 30}, log = 0, five = 5;
    assert(times(10, scale) + offset == 23);
    assert(second(a, 2) == 20 && axis_by_default(2) == 1);
    assert(magnitude(3 * one, 4) == 25 && size_of({one}) == 1 && size_of(params) == 6);
    nested(&log, one);
    assert(log == 21 && inner_extern(&five) == 2 && parenthesized(one) == 5);
    assert(member_default(one) == 43 && built_in({77, 0, 0}) == 0 && choice(one)(4) == 8);
    assert(through_pointer([](int x) { return x + 6; }) == 72 && library_function(9 * one) == 3);
    assert(earlier_initializer(7 * one) == 73 && in_range_and_lambda(2 * one) == 2157);
}

int main() {
    int two = 2, three = 3;
    assert(cudaMemcpyToSymbol(scale, &two, sizeof two) == cudaSuccess);
    assert(cudaMemcpyToSymbol(offset, &three, sizeof three) == cudaSuccess);
    check<<<1, 1, sizeof(int)>>>(1);
    wait_for_device();
}
