// Loops that divide by one value, for divisors and dividends at the edges of each type.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <limits>
#include <type_traits>
#include <vector>

#define BOTH __host__ __device__

const int DIVIDENDS = 36;

typedef unsigned long long Wide;
template <typename T> using Body = Wide(const T *dividends, int count, T divisor);

template <typename T> BOTH Wide both(const T *dividends, int count, T divisor) {
    Wide hash = 0;
    for (int k = 0; k < count && divisor; k++)
        hash = (hash * 3 + dividends[k] / divisor) * 5 + dividends[k] % divisor;
    return hash;
}

// With a divisor of zero, the loop runs and never divides.
template <typename T> BOTH Wide remainders(const T *dividends, int count, T divisor) {
    Wide hash = 0;
    for (int k = 0; k < count; k++)
        hash = hash * 3 + (divisor ? dividends[k] % divisor : dividends[k]);
    return hash;
}

template <typename T> BOTH Wide quotients(const T *dividends, int count, T divisor) {
    Wide hash = 0;
    if (divisor)
        for (int k = 0; k < count; k++)
            hash = hash * 3 + dividends[k] / divisor;
    return hash;
}

// The dividend is the counter, and changes sign on the way.
template <typename T> BOTH Wide counter(const T *, int count, T divisor) {
    Wide hash = 0;
    if (divisor)
        for (int i = 7 - count; i < count; i += 3)
            hash = (hash * 3 + i / divisor) * 5 + i % divisor;
    return hash;
}

BOTH Wide falling(const int *, int count, int divisor) {
    Wide hash = 0;
    if (divisor)
        for (int i = 7, step = count % 3 - 3; i > -count; i += step)
            hash = (hash * 3 + i / divisor) * 5 + i % divisor;
    return hash;
}

// The step is unsigned, as a grid's size is, so the counter may wrap and go on below zero.
template <typename T> BOTH Wide striding(const T *edges, int count, T divisor) {
    Wide choice = ((Wide)divisor + count) * 0x9e3779b97f4a7c15 >> 32, hash = 0;
    T bound = edges[choice % DIVIDENDS], first = edges[choice / 41 % DIVIDENDS];
    std::make_unsigned_t<T> step = edges[choice / 2003 % DIVIDENDS];
    if (divisor && divisor != (T)-1)
        for (T i = first; i < bound; i += step) {
            hash = (hash * 3 + i / divisor) * 5 + i % divisor;
            if (!count--)
                break;
            hash += edges[count];
        }
    return hash;
}

template <typename T> BOTH Wide digits(const T *dividends, int count, T divisor) {
    Wide hash = 0;
    if (divisor && count)
        for (T rest = dividends[count - 1]; rest && count--; rest /= divisor)
            hash = hash * 3 + rest % divisor;
    return hash;
}

// The same bits are a signed and an unsigned divisor.
BOTH Wide mixed_signs(const int *dividends, int count, int divisor) {
    Wide hash = 0;
    if (divisor)
        for (int k = 0; k < count; k++)
            hash = (hash * 3 + dividends[k] / divisor) * 5 + dividends[k] / (unsigned)divisor;
    return hash;
}

BOTH Wide narrow_divisor(const long long *dividends, int count, long long divisor) {
    Wide hash = 0;
    if ((int)divisor && (int)divisor != -1)
        for (int k = 0; k < count; k++)
            hash = (hash * 3 + dividends[k] / (int)divisor) * 5 + dividends[k] % (unsigned)divisor;
    return hash;
}

// The divisor is a power of two until it is shifted into the sign, or changed.
BOTH Wide doubling(const int *dividends, int count, int divisor) {
    Wide hash = 0;
    unsigned power = 1;
    for (int k = 0; k < count && power; k++, power *= 2) {
        hash = (hash * 3 + dividends[k] % (int)power) * 5 + dividends[k] % power;
        power += k == divisor && k > 1 && k < 20;
    }
    return hash;
}

template <typename T> std::vector<T> list_divisors() {
    std::vector<T> divisors;
    for (int bit = 0; bit < 8 * (int)sizeof(T); bit++) {
        Wide power = 1ull << bit, random = (Wide)random_bits() << 32 | random_bits();
        for (Wide size : {power - 1, power, power + 1, (Wide)bit, power | random % power})
            divisors.insert(divisors.end(), {(T)size, (T)-size});
    }
    return divisors;
}

// The type's extremes, and multiples of the divisor, each with its neighbours.
template <typename T> T choose_dividend(T divisor, int k) {
    const T least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
    T random = (T)((Wide)random_bits() << 32 | random_bits());
    auto multiple = [&](T near) {
        return divisor && divisor != (T)-1 ? near / divisor * divisor : near;
    };
    const Wide centres[DIVIDENDS / 3] = {0,
                                         (Wide)least,
                                         (Wide)(most / 2),
                                         (Wide)divisor,
                                         -(Wide)divisor,
                                         2 * (Wide)divisor,
                                         (Wide)multiple(most),
                                         (Wide)multiple(least),
                                         (Wide)multiple(random),
                                         (Wide)multiple(random >> random_below(8 * sizeof(T))),
                                         (Wide)random,
                                         1ull << 32};
    T dividend = (T)(centres[k / 3] + k % 3 - 1);
    return dividend == least && divisor == (T)-1 ? most : dividend;
}

template <typename T, Body<T> body>
__global__ void run_cases(Wide *results, const T *dividends, const T *divisors, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    results[i] = body(dividends + i * DIVIDENDS, count, divisors[i]);
}

template <typename T, Body<T> body> void check(const char *name) {
    std::vector<T> listed = list_divisors<T>();
    Buffer<T> divisors(listed.size(), [&](size_t i) { return listed[i]; });
    Buffer<T> dividends(listed.size() * DIVIDENDS, [&](size_t i) {
        return choose_dividend(listed[i / DIVIDENDS], i % DIVIDENDS);
    });
    Buffer<Wide> results(listed.size());
    for (int count : {0, 1, 2, 5, DIVIDENDS}) {
        run(name, [&] {
            run_cases<T, body><<<listed.size() / 16, 16>>>(results.device, dividends.device,
                                                           divisors.device, count);
        });
        expect_equal(name, results,
                     [&](int i) { return body(&dividends[i * DIVIDENDS], count, divisors[i]); });
    }
}

#define CHECK(T, body) check<T, body>(#body " of " #T)
#define CHECK_TYPE(T)                                                                              \
    (CHECK(T, both), CHECK(T, remainders), CHECK(T, quotients), CHECK(T, counter), CHECK(T, digits))

int main() {
    CHECK_TYPE(int);
    CHECK_TYPE(unsigned);
    CHECK_TYPE(long long);
    CHECK_TYPE(Wide);
    CHECK(int, falling);
    CHECK(int, striding);
    CHECK(long long, striding);
    CHECK(short, both);
    CHECK(unsigned char, both);
    CHECK(int, mixed_signs);
    CHECK(long long, narrow_divisor);
    CHECK(int, doubling);
    return finish();
}
