// Several divisions by one value must give the bits that each gives alone: for special values, at
// every exponent, and where the quotient is nearest to a tie.
// REQUIRES: nvcc
// RUN: %support/check_program %s
// RUN: nvcc-open -cudart shared -ftz=true -DFLUSHES %s -o %t && ptxsim %t
#include "../support/harness.cuh"

#include <limits>
#include <vector>

#define BOTH __host__ __device__

const int GROUP = 8, THREADS = 64;

template <typename T> using Limits = std::numeric_limits<T>;
template <typename T> using Body = void(T *quotients, const T *dividends, T divisor, int count);

// The host imitates -ftz, which leaves doubles alone.
template <typename T> BOTH T flushed(T value) {
#if defined(FLUSHES) && !defined(__CUDA_ARCH__)
    if (sizeof(T) == sizeof(float) && fabs(value) < Limits<T>::min())
        return copysign(T(0), value);
#endif
    return value;
}

template <typename T> BOTH T divide(T dividend, T divisor) {
    return flushed(flushed(dividend) / flushed(divisor));
}

template <typename T> BOTH void group(T *quotients, const T *dividends, T divisor, int) {
    T values[GROUP];
    for (int k = 0; k < GROUP; k++)
        values[k] = dividends[k];
    for (int k = 0; k < GROUP; k++)
        quotients[k] = divide(values[k], divisor);
}

template <typename T> BOTH void loop(T *quotients, const T *dividends, T divisor, int count) {
#pragma unroll 1
    for (int k = 0; k < count; k++)
        quotients[k] = divide(dividends[k], divisor);
}

// Some dividends are earlier quotients.
template <typename T> BOTH void chain(T *quotients, const T *dividends, T divisor, int) {
    T last = dividends[0];
    for (int k = 0; k < 4; k++)
        quotients[k] = last = divide(last, divisor);
    for (int k = 4; k < GROUP; k++)
        quotients[k] = divide(dividends[k], k % 2 ? divisor : -divisor);
}

constexpr float SMALL = 0x1.8p-126f, ORDINARY = 255, ALL_ONES = 0x1.fffffep0f, LARGE = -0x1.8p127f;

template <typename T, const float &constant>
BOTH void by_constant(T *quotients, const T *dividends, T, int count) {
    constexpr T divisor = constant;
    group(quotients, dividends, divisor, count);
}

template <typename T> T random_at(int exponent) {
    T fraction = T(1 + (random_bits() + random_bits() * 0x1p-32) * 0x1p-32);
    return ldexp(random_below(2) ? fraction : -fraction, exponent);
}

template <typename T> T random_anywhere() {
    const int least = Limits<T>::min_exponent - Limits<T>::digits;
    return random_at<T>(least + random_below(Limits<T>::max_exponent - least));
}

// A significand that, divided by `divisor`'s, comes within a few parts in 2^(2 * digits) of a tie.
template <typename T> T near_tie(T divisor) {
    const int bits = Limits<T>::digits + 1;
    int exponent;
    uint64_t odd = (uint64_t)ldexp(fabs(frexp(divisor, &exponent)), bits - 1) | 1, inverse = odd;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - odd * inverse;
    uint64_t tie = inverse * (2 * random_below(8) - 7) % (1ull << bits);
    return (T)ldexp((double)(((unsigned __int128)tie * odd + 8) >> bits), 2 - bits);
}

template <typename T> struct Cases {
    std::vector<T> divisors, dividends;

    // One unusual dividend among ordinary ones, so that it alone decides the group's route.
    void add(T divisor, T dividend) {
        int place = random_below(GROUP);
        divisors.push_back(divisor);
        for (int k = 0; k < GROUP; k++)
            dividends.push_back(k == place ? dividend : random_at<T>(0));
    }

    Cases() {
        std::vector<T> specials;
        for (T size : {T(0), T(1), T(3), 2 - Limits<T>::epsilon(), Limits<T>::denorm_min(),
                       Limits<T>::min() / 3, Limits<T>::min(), Limits<T>::max(),
                       Limits<T>::infinity(), Limits<T>::quiet_NaN()})
            specials.insert(specials.end(), {size, -size});
        for (T divisor : specials)
            for (T dividend : specials)
                add(divisor, dividend);
        while (divisors.size() < 256 * THREADS) {
            T moderate = random_at<T>(random_below(20) - 10), anywhere = random_anywhere<T>();
            add(anywhere, random_anywhere<T>());
            add(moderate, anywhere);
            add(moderate, near_tie(moderate));
            add(anywhere, ldexp(near_tie(anywhere), ilogb(random_anywhere<T>())));
        }
    }
};

template <typename T, Body<T> body>
__global__ void run_cases(T *quotients, const T *dividends, const T *divisors, int count) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    body(quotients + i * GROUP, dividends + i * GROUP, divisors[i], count);
}

template <typename T, Body<T> body> void check(const char *name) {
    static Cases<T> cases;
    Buffer<T> divisors(cases.divisors.size(), [](size_t i) { return cases.divisors[i]; });
    Buffer<T> dividends(cases.dividends.size(), [](size_t i) { return cases.dividends[i]; });
    Buffer<T> quotients(dividends.count);
    run(name, [&] {
        run_cases<T, body><<<divisors.count / THREADS, THREADS>>>(
            quotients.device, dividends.device, divisors.device, GROUP);
    });
    for (size_t i = 0; i < divisors.count; i++)
        body(&quotients[i * GROUP], &dividends[i * GROUP], divisors[i], GROUP);
    expect_each(name, quotients, [&](size_t i, T found) {
        T wanted = quotients[i];
        bool is_same = isnan(wanted) ? isnan(found) : !memcmp(&found, &wanted, sizeof(T));
        if (!is_same)
            printf("%a / %a is %a, not %a\n", dividends[i], divisors[i / GROUP], found, wanted);
        return is_same;
    });
}

#define CHECK(T, ...) check<T, __VA_ARGS__>(#__VA_ARGS__ " of " #T)

int main() {
    CHECK(float, group);
    CHECK(float, loop);
    CHECK(float, chain);
    CHECK(float, by_constant<float, SMALL>);
    CHECK(float, by_constant<float, ORDINARY>);
    CHECK(float, by_constant<float, ALL_ONES>);
    CHECK(float, by_constant<float, LARGE>);
    CHECK(double, group);
    CHECK(double, loop);
    CHECK(double, chain);
    CHECK(double, by_constant<double, ORDINARY>);
    return finish();
}
