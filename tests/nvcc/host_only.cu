// REQUIRES: nvcc
// RUN: nvcc-open -w --expt-relaxed-constexpr -cudart shared %s -o %t && ptxsim %t 0
// RUN: for path in 1 2 3 4 5 6 7 8; do not ptxsim %t $path 2>&1 | FileCheck %s || exit; done
// RUN: not ptxsim %t 9 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not nvcc-open -w --expt-relaxed-constexpr -DREFUSED -ptx %s -o %t.ptx 2>&1 \
// RUN:     | FileCheck %s --check-prefix=REFUSED
// RUN: not nvcc-open -w --expt-relaxed-constexpr -DVARIABLE -ptx %s -o %t.ptx 2>&1 \
// RUN:     | FileCheck %s --check-prefix=VARIABLE
// Host code may stand on a path that the device does not take, and traps if it does.

// CHECK: ptxsim: {{trap|illegal address}}
// ASSERT: Assertion `n != 9` failed

#include "Inputs/check.cuh"

#include <cstdlib>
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

struct Increment {
    __host__ __device__ constexpr int operator()(int n) const {
        return n + 1;
    }
};
constexpr Increment increment{};

constexpr int read_if(bool wanted, int &value) {
    return wanted ? value : 0;
}

// Only addresses are taken on the way to its result.
constexpr int halved(int n) {
    assert(n != 9);
    if (n == 4)
        widget.size += table[1]++;
    if (n == 7)
        throw std::runtime_error("seven");
    return n == 8 ? throw 8 : n / 2 + read_if(n == 6, widget.size) + increment(n);
}

template <class T> __host__ __device__ T checked(T n) {
    if (n == 1)
        abort();
    if (n == 2)
        fflush(nullptr), exit(legacy(n));
    if (n == 3)
        n = std::string("three").size();
    return n == 5 && Widget().area() ? 0 : n + 7;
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

#ifdef VARIABLE
const float weights[] = {1, 2};
__global__ void forgetful(float *out, int index) {
    // VARIABLE: host_only.cu:[[@LINE+1]]: error: 'weights' is the host's, and is undefined in device
    *out = weights[index];
}
#endif

int main(int, char **arguments) {
    int *out = managed<int>();
    walk<<<1, 1>>>(atoi(arguments[1]), out);
    return cudaDeviceSynchronize() != cudaSuccess || *out != 8;
}
