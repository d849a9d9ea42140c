// REQUIRES: nvcc
// RUN: nvcc-open -w -cudart shared %s -o %t && ptxsim %t
// The device computes with 128-bit integers just as the host does.

#include "Inputs/check.cuh"

#include <limits>
#include <stdint.h>
#include <type_traits>

typedef unsigned __int128 Unsigned;
enum { RESULT_COUNT = 40, CASE_COUNT = 2000 };

template <class T> struct Case {
    char misalign;
    T a, b, results[RESULT_COUNT];
};

constexpr __uint128_t folded = ((__uint128_t)0x123456789abcdef * 0xfedcba987654321 + 5) / 77;
static_assert(folded % 1000 == 88 && std::numeric_limits<__int128>::digits == 127, "");
__device__ __int128 initialized = -(__int128)folded;

template <class T> __host__ __device__ void compute(T a, T b, T *next) {
    uint64_t word = b;
    int count = b & 127;
    T divisor = b == 0 || b == -1 ? T(3) : b, c = a;
    for (T result : {T((Unsigned)a + b),
                     T((Unsigned)a - b),
                     T((Unsigned)a * b),
                     a / divisor,
                     a % divisor,
                     a & b,
                     a | b,
                     a ^ b,
                     ~a,
                     T(-(Unsigned)a),
                     a >> count,
                     T((Unsigned)a << count),
                     T(a < b),
                     T(a <= b),
                     T(a > 5),
                     T(-1 >= a),
                     T(a == b),
                     T(a != word),
                     T(!a),
                     T(a && b),
                     T((int)a),
                     T((uint16_t)a),
                     T((bool)a),
                     T((double)(a >> 1) * 0.75),
                     T((float)(a >> 2)),
                     T(a * 0.125),
                     T(word >> (a & 7))})
        *next++ = result;
    *next++ = (Unsigned)word * (uint64_t)a % (word | 1);
    *next++ = (__int128)(int64_t)word * (int64_t)a >> 64;
    c >>= 3;
    *next++ = c++;
    *next++ = --c;
    *next++ = c -= count;
    *next++ = word ^= c;
    *next++ = count & 1 ? a : count & 2 ? 0 : -1;
    *next++ = (count < 64 ? word : b) >> 1;
    if (c)
        *next++ = folded;
}

template <class T> __global__ void compute_all(Case<T> *cases, T bias) {
    Case<T> &mine = cases[blockIdx.x * blockDim.x + threadIdx.x];
    compute(mine.a, mine.b, mine.results);
    mine.results[RESULT_COUNT - 1] = bias ^ initialized;
}

// Runs of ones and zeros of any length find the rare paths of division.
static Unsigned random_value() {
    Unsigned value = 0;
    for (int word = 0; word < 4; word++)
        value = value << 32 | (rand() % 3 ? (uint32_t)mrand48() : -(uint32_t)(rand() % 2));
    value >>= rand() % 128;
    return rand() % 4 ? value : -value;
}

template <class T> void check() {
    Case<T> *cases = managed<Case<T>>(CASE_COUNT);
    for (int index = 0; index < CASE_COUNT; index++)
        cases[index] = {0, T(random_value()), T(random_value())};
    T bias = T(3) << 100;
    compute_all<<<CASE_COUNT / 100, 100>>>(cases, bias);
    wait_for_device();
    for (int index = 0; index < CASE_COUNT; index++) {
        T wanted[RESULT_COUNT] = {};
        compute(cases[index].a, cases[index].b, wanted);
        wanted[RESULT_COUNT - 1] = bias ^ -folded;
        for (int result = 0; result < RESULT_COUNT; result++)
            if (cases[index].results[result] != wanted[result])
                exit(printf("case %d, result %d is wrong\n", index, result) > 0);
    }
}

int main() {
    check<__int128>();
    check<Unsigned>();
}
