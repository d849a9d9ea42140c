// REQUIRES: nvcc
// RUN: nvcc-open -w --expt-relaxed-constexpr -cudart shared %s -o %t && ptxsim %t 0
// RUN: for path in 1 2 3 4 5 6 7 8; do not ptxsim %t $path 2>&1 | FileCheck %s || exit; done
// RUN: not ptxsim %t 9 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not nvcc-open -w --expt-relaxed-constexpr -DREFUSED -ptx %s -o %t.ptx 2>&1 \
// RUN:     | FileCheck %s --check-prefix=REFUSED
// Host code may stand on a path that the device does not take, and traps if it does.

// CHECK: ptxsim: trap
// ASSERT: Assertion `n != 9` failed

#include "Inputs/check.cuh"

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

int table[4];
struct Widget {
    int size;
    Widget();
    virtual int area();
} widget;
Widget::Widget() : size(1) {
}
int Widget::area() {
    return size;
}
extern "C" int legacy(int n) {
    return n;
}

constexpr int halved(int n) {
    assert(n != 9);
    if (n == 7)
        throw std::runtime_error("seven");
    return n == 8 ? throw 8 : n / 2;
}

template <class T> __host__ __device__ T checked(T n) {
    if (n == 1)
        abort();
    if (n == 2)
        fprintf(stderr, "two"), exit(legacy(n));
    if (n == 3)
        std::cout << std::string("three").size() << std::endl;
    if (n == 4)
        widget.size += Widget().area();
    if (n == 5) {
        int (*function)(int) = legacy;
        n = function(n);
    }
    return n == 6 && table[n - 6] == 0 ? table[1]++ : n + 8;
}

__global__ void walk(int path, int *out) {
    *out = halved(path) + checked(path);
}

#ifdef REFUSED
// The host has a function of this name, but the builtin is ours to compile or refuse.
template <class T> __host__ __device__ T span(const char *text) {
    // REFUSED: host_only.cu:[[@LINE+1]]: error: 'strspn' is not a device function that nvopencc knows
    return __builtin_strspn(text, text + 1);
}
__global__ void refused(char *text) {
    *text = span<int>(text);
}
#endif

int main(int, char **arguments) {
    int *out = managed<int>();
    walk<<<1, 1>>>(atoi(arguments[1]), out);
    return cudaDeviceSynchronize() != cudaSuccess || *out != 8;
}
