// Prints checksums of quotients that share a reciprocal. The host's divisions give the right ones.
// REAL is float or double. With FLUSH, the host flushes subnormal numbers as -ftz does.
#include <math.h>
#include <stdio.h>
#include <string.h>

#ifndef REAL
#define REAL float
#endif

typedef REAL real;
typedef unsigned long Bits;
#define APART static __attribute__((noinline))

enum { IS_FLOAT = sizeof(real) == 4, PRECISION = IS_FLOAT ? 24 : 53, BIAS = IS_FLOAT ? 127 : 1023 };
enum { COUNT = 8, ROUNDS = 1500 };
static const Bits UNIT = 1ul << (PRECISION - 1), SIGN = 1ul << (8 * sizeof(real) - 1);

static Bits state = 1, sum;

static Bits random_bits(void) {
    state = state * 6364136223846793005ul + 1442695040888963407ul;
    return (state ^ state >> 29) * 0x9e3779b97f4a7c15ul >> 3;
}

// The exponent is biased, and the significand's leading bit is dropped.
static real make(Bits sign, Bits exponent, Bits significand) {
    Bits bits = (sign & 1) * SIGN | exponent % (2 * BIAS + 2) * UNIT | significand % UNIT;
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static real flushed(real value) {
#ifdef FLUSH
    return fabs(value) < 0x1p-126 ? copysign(0, value) : value;
#else
    return value;
#endif
}
#define DIVIDE(x, d) flushed(flushed(x) / flushed(d))

static void mix(real value) {
    Bits bits = 0;
    memcpy(&bits, &value, sizeof value);
    sum = (sum ^ sum >> 29 ^ (isnan(value) ? 1 : bits)) * 0x9e3779b97f4a7c15ul + 1;
}

#define GROUP(name, count, divisor)                                                                \
    APART void name(real *restrict q, const real *restrict x, real d) {                            \
        for (int i = 0; i < count; i++)                                                            \
            q[i] = DIVIDE(x[i], divisor);                                                          \
    }
GROUP(eight, COUNT, d)
GROUP(three, 3, d)
GROUP(by_255, COUNT, (real)255)
GROUP(by_negative, COUNT, (real)-1e-30)

// Each quotient is alone, so no neighbour can send it to the fallback.
APART void singly(real *q, const real *x, real d, int count) {
    for (int i = 0; i < count; i++)
        q[i] = DIVIDE(x[i], d);
}

static void divide_every_way(const real *x, real d) {
    real q[5][COUNT] = {0};
    eight(q[0], x, d);
    three(q[1], x, d);
    by_255(q[2], x, d);
    by_negative(q[3], x, d);
    singly(q[4], x, d, COUNT);
    for (int i = 0; i < 5 * COUNT; i++)
        mix(q[i / COUNT][i % COUNT]);
}

// Near the ends of the range, near 1, and near where the remainder starts to lose bits.
static Bits edge_exponent(void) {
    static const int centres[] = {0, PRECISION, 2 * PRECISION, BIAS, BIAS, BIAS, 2 * BIAS};
    return centres[random_bits() % 7] + random_bits() % 9 - 4;
}

static Bits edge_significand(void) {
    Bits choice = random_bits() % 4, distance = random_bits() % 6;
    return choice == 0 ? 0 : choice == 1 ? distance : choice == 2 ? ~distance : random_bits();
}

static real edge_value(void) {
    Bits sign = random_bits(), exponent = edge_exponent();
    return make(sign, exponent, edge_significand());
}

static real any_value(void) {
    Bits sign = random_bits(), exponent = random_bits();
    return make(sign, exponent, random_bits());
}

static real moderate_or_zero(void) {
    Bits sign = random_bits(), exponent = BIAS - 20 + random_bits() % 40;
    return random_bits() % 4 ? make(sign, exponent, random_bits()) : make(sign, 0, 0);
}

static void try_values(const char *title, real (*dividend)(void), real (*divisor)(void)) {
    for (int round = 0; round < ROUNDS; round++) {
        real x[COUNT];
        for (int i = 0; i < COUNT; i++)
            x[i] = dividend();
        divide_every_way(x, divisor());
    }
    printf("%s: %lx\n", title, sum);
}

// The significand x, or 0, for which x 2^shift = d m - miss with an odd m: x/d all but a midpoint.
static Bits hard_dividend(Bits d, long miss, int shift) {
    Bits inverse = d;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - d * inverse;
    Bits m = (miss * inverse & ((1ul << shift) - 1)) | 2 * UNIT;
    Bits x = ((unsigned __int128)d * m - miss) >> shift;
    return x >= UNIT && x < 2 * UNIT ? x : 0;
}

static void try_midpoints(const char *title, int at_edges) {
    for (int round = 0; round < ROUNDS; round++) {
        Bits d = (round % 4 ? random_bits() : ~(random_bits() % 4096)) % UNIT | UNIT | 1;
        Bits exponent = at_edges ? edge_exponent() : BIAS;
        real x[COUNT];
        for (int i = 0; i < COUNT; i++)
            x[i] = make(round, exponent, hard_dividend(d, i / 2 * 2 - 3, PRECISION + i % 2));
        divide_every_way(x, make(round / 2, at_edges ? edge_exponent() : BIAS, d));
    }
    printf("%s: %lx\n", title, sum);
}

// Just under a divisor that is just under 2, the first estimate is at its worst.
static void try_near_two(void) {
    for (int round = 0; round < 256; round++) {
        real x[COUNT];
        for (int i = 0; i < COUNT; i++)
            x[i] = make(0, BIAS, ~(Bits)(round + i));
        divide_every_way(x, make(0, BIAS, ~(Bits)round));
    }
    printf("near two: %lx\n", sum);
}

int main(void) {
    try_values("edges", edge_value, edge_value);
    try_values("any", any_value, any_value);
    try_values("zeros", moderate_or_zero, moderate_or_zero);
    try_values("zeros by edges", moderate_or_zero, edge_value);
    try_midpoints("midpoints", 0);
    try_midpoints("midpoints at the edges", 1);
    try_near_two();
    return 0;
}
