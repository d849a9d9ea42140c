// Recursion that tail_recursion.c turns into loops, or with -DSTAYS, recursion that it must not.
#include "show.h"

#define APART __attribute__((noinline))
enum { COUNT = 1500 };
unsigned numbers[COUNT + 1];

#ifndef STAYS
APART unsigned last(const unsigned *p, int n) {
    return n ? last(p + 1, n - 1) : *p;
}
APART unsigned gcd(unsigned a, unsigned b) {
    return b ? gcd(b, a % b) : a;
}
APART float halved(float x, int n) {
    return n ? halved(x / 2 + 1, n - 1) : x;
}
APART _Bool is_even(unsigned n) {
    return n < 2 ? !n : is_even(n - 2);
}
APART _Bool all_below(unsigned limit, int n) {
    return !n || (numbers[n] < limit && all_below(limit, n - 1));
}
APART void stored(unsigned *p, int n) {
    if (!n)
        return;
    p[n] = p[n - 1] * 69069 + n;
    stored(p, n - 1);
}

#define FOLD(name, T, first, combined)                                                             \
    APART T name(int n) {                                                                          \
        if (!n)                                                                                    \
            return first;                                                                          \
        T rest = name(n - 1), own = numbers[n];                                                    \
        return combined;                                                                           \
    }
FOLD(sum, unsigned, 5, rest + own)
FOLD(wide_sum, unsigned long long, 5, own + rest + 1)
FOLD(product, unsigned, 3, rest *(own | 1))
FOLD(difference, unsigned, 5, rest - own)
FOLD(alternating, unsigned, 5, own - rest)
FOLD(horner, unsigned, 5, own + 31 * rest)
FOLD(doubled, unsigned, 1, 2 * rest + own % 2)
FOLD(common_bits, unsigned, ~8u, rest &(own | ~0x100u))
FOLD(any_bits, unsigned, 8, rest | (own & 0x110))
FOLD(parity, unsigned, 9, rest ^ own)
FOLD(least, int, 7, rest < own ? rest : own)
FOLD(most, long long, 7, rest > -own ? rest : -own)
FOLD(least_unsigned, unsigned, ~1u, rest < own ? rest : own)
FOLD(most_unsigned, unsigned, 7, rest > own ? rest : own)
FOLD(byte_sum, signed char, -3, rest + own)
FOLD(short_product, unsigned short, 3, (unsigned)rest *(own | 1))
FOLD(least_byte, signed char, 3, rest < own ? rest : own)
FOLD(count_odd, unsigned, 0, own & 16 ? rest + 1 : rest)
FOLD(some_factors, unsigned, 1, own & 16 ? rest : rest * (own | 1))
FOLD(outermost, unsigned, 3, own)

// The last level returns no value, and nothing asks for it.
#pragma GCC diagnostic ignored "-Wreturn-type"
APART int falls_off(int n) {
    if (n) {
        falls_off(n - 1);
        return n + 7;
    }
    numbers[0]++;
}

APART const unsigned *end_of(const unsigned *p, int n) {
    return n ? end_of(p, n - 1) + 1 : p;
}

APART unsigned in_three_ways(int n) {
    if (!n)
        return 1;
    if (numbers[n] % 5 == 0)
        return in_three_ways(n - 1);
    return numbers[n] & 16 ? 1 + in_three_ways(n - 1) : 3 * in_three_ways(n - 1);
}

struct State {
    char tag;
    short count;
    float weight;
    union {
        long long whole;
        unsigned char bytes[8];
    };
    unsigned table[12];
};

APART struct State advanced(struct State state, int n) {
    if (!n)
        return state;
    state.tag++, state.count += 3, state.weight += 1, state.bytes[3] ^= n;
    state.table[n % 12] += n;
    return advanced(state, n - 1);
}

// A local array is no obstacle, and nor is one that only the last level gives away.
APART unsigned peek(const unsigned *p) {
    return p[1];
}
APART unsigned with_array(unsigned x, int n) {
    unsigned local[4] = {x, x + 1, x * 3, n};
    return n ? with_array(local[x % 4] + n, n - 1) : peek(local);
}

// C++ passes references, and classes with copy constructors, as pointers to temporaries.
APART unsigned gcd_of(const unsigned *a, const unsigned *b) {
    if (!*b)
        return *a;
    unsigned rest = *a % *b;
    return gcd_of(b, &rest);
}

APART unsigned read_after(const unsigned *n) {
    unsigned rest = 1;
    if (*n)
        rest = read_after(&(unsigned){*n - 1});
    return 3 * rest + *n;
}

struct Cursor {
    short step;
    long long total;
};
APART long long walked(const struct Cursor *at, const unsigned *extra) {
    if (!at->step)
        return at->total + *extra;
    struct Cursor next = {at->step - 1, at->total};
    unsigned own = *extra + 1;
    numbers[0] += at->step;
    next.total += *extra;
    return at->step % 3 ? walked(&next, numbers) : walked(&next, &own);
}

APART void printed(int n) {
    if (n % 500 == 0)
        SHOW(n);
    if (n)
        printed(n - 1);
}

static unsigned odd_step(int n);
static unsigned even_step(int n) {
    return n ? numbers[n] + odd_step(n - 1) : 1;
}
static unsigned odd_step(int n) {
    return n ? 3 * even_step(n - 1) : 2;
}

static void run(int n) {
    stored(numbers, n);
    SHOW(last(numbers, n)), SHOW(gcd(n * 77, 1001)), SHOW((int)(halved(n, n) * 8));
    SHOW(is_even(n)), SHOW(all_below(~0u, n)), SHOW(all_below(1u << 31, n));
    SHOW(sum(n)), SHOW(wide_sum(n)), SHOW(product(n)), SHOW(difference(n));
    SHOW(alternating(n)), SHOW(horner(n)), SHOW(doubled(n)), SHOW(common_bits(n));
    SHOW(any_bits(n)), SHOW(parity(n)), SHOW(least(n)), SHOW(most(n)), SHOW(least_unsigned(n));
    SHOW(most_unsigned(n)), SHOW(byte_sum(n)), SHOW(short_product(n)), SHOW(least_byte(n));
    SHOW(outermost(n)), SHOW(end_of(numbers, n) - numbers), SHOW(in_three_ways(n));
    SHOW(with_array(n, n)), SHOW(even_step(n)), SHOW(odd_step(n));
    struct State state = advanced((struct State){.whole = 1}, n);
    SHOW(state.tag), SHOW(state.count), SHOW((int)state.weight), SHOW(state.whole);
    SHOW(state.table[1]), SHOW(state.table[11]);
    SHOW(count_odd(n)), SHOW(some_factors(n)), SHOW(gcd_of(numbers + n, &(unsigned){n * 210}));
    SHOW(read_after(&(unsigned){n})), SHOW(falls_off(n + 1));
    SHOW(walked(&(struct Cursor){n, 4}, numbers + 1));
    printed(n);
}
#else
// Each level indexes the local of the level above.
APART unsigned linked(const unsigned *above, int n) {
    unsigned own[2] = {n * 7, n};
    own[0] += above[n % 2];
    return n ? linked(own, n - 1) : own[0] + *above;
}

static const unsigned *published;
APART unsigned linked_globally(int n) {
    unsigned own = n, above = *published + own;
    published = &own;
    return n ? above + linked_globally(n - 1) : above;
}

APART unsigned both_by_reference(const int *n) {
    if (*n < 2)
        return *n;
    int next = *n - 2;
    unsigned first = *n & 1 ? both_by_reference(&(int){*n - 1}) : 0;
    return *n % 5 ? first + both_by_reference(&next) : first;
}

// The load must see the deeper levels' stores.
APART unsigned load_after(int n) {
    numbers[0] += n;
    if (!n)
        return 0;
    unsigned rest = load_after(n - 1);
    return rest + numbers[0];
}

APART float float_sum(int n) {
    return n ? 1.0f / n + float_sum(n - 1) : 1e6f;
}
APART unsigned squared(int n) {
    unsigned rest = n ? squared(n - 1) : 3;
    return rest * rest + 1;
}
APART unsigned mixed(int n) {
    return n ? (mixed(n - 1) + numbers[n]) ^ n : 1;
}
APART unsigned shifted(int n) {
    return n ? (shifted(n - 1) >> 1) + numbers[n] : 1;
}
APART unsigned as_amount(int n) {
    return n ? 5u << as_amount(n - 1) % 8 : 1;
}
APART int as_test(int n) {
    return n ? as_test(n - 1) != 0 : 5;
}
APART signed char cut_minimum(int n) {
    if (!n)
        return 3;
    int rest = cut_minimum(n - 1), own = numbers[n];
    return rest < own ? rest : own;
}

typedef struct {
    int a, b;
} Pair;
APART Pair swapped(int n) {
    Pair rest = n ? swapped(n - 1) : (Pair){1, 2};
    return (Pair){rest.b, rest.a};
}

// Only one call of each of these can go.
APART unsigned fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
APART unsigned two_kinds(int n) {
    return !n ? 1 : numbers[n] & 16 ? two_kinds(n - 1) + n : two_kinds(n - 1) ^ numbers[n];
}

static void run(int n) {
    n %= 17;
    published = numbers;
    SHOW(linked(numbers, n)), SHOW(linked_globally(n)), SHOW(load_after(n));
    SHOW((int)(float_sum(n) * 16)), SHOW(squared(n)), SHOW(mixed(n)), SHOW(shifted(n));
    SHOW(as_amount(n)), SHOW(cut_minimum(n)), SHOW(swapped(n).a), SHOW(fibonacci(n));
    SHOW(two_kinds(n)), SHOW(as_test(n)), SHOW(both_by_reference(&n));
}
#endif

int main(void) {
    static volatile int depths[] = {0, 1, 2, 13, COUNT};
    for (int index = 0; index <= COUNT; index++)
        numbers[index] = index * 2654435761u + 12345;
    for (int index = 0; index < 5; index++)
        run(depths[index]);
    return 0;
}
