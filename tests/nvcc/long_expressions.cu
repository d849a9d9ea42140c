// REQUIRES: nvcc
// RUN: nvcc-open -w -cudart shared %s -o %t && ptxsim %t
// Expressions of thousands of terms compile, and their operands still run in order.

#include "Inputs/check.cuh"

#include <utility>

enum { TERMS = 2100 };

struct Ticker {
    unsigned ticks;
    __host__ __device__ __noinline__ unsigned operator()(unsigned weight) {
        return ++ticks * weight;
    }
};

template <int... I>
__host__ __device__ void fold(const int *p, unsigned *out, std::integer_sequence<int, I...>) {
    Ticker tick{0};
    out[0] = ((p[I] * I) + ...);
    out[1] = (... - (p[I] ^ I));
    out[2] = ((tick(I + 1) < 3000000) && ...);
    out[3] = (tick(I), ...);
    out[4] += (... + (unsigned)(p[I] << 1));
    out[5] = tick.ticks;
}

__global__ void on_device(const int *p, unsigned *out) {
    fold(p, out, std::make_integer_sequence<int, TERMS>{});
}

int main() {
    int *p = managed<int>(TERMS);
    unsigned *out = managed<unsigned>(12);
    for (int index = 0; index < TERMS; index++)
        p[index] = index * 7 % 13;
    on_device<<<1, 1>>>(p, out);
    wait_for_device();
    fold(p, out + 6, std::make_integer_sequence<int, TERMS>{});
    assert(memcmp(out, out + 6, 6 * sizeof *out) == 0);
}
