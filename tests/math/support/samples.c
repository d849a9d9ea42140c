#include "tests/math/support/samples.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/basics.h"
#include "tests/math/support/references.h"

typedef struct {
    const Function *function;
    bool is_float;
    Arguments *next;
} Sampler;

// Each is tried with both signs.
static const double special_values[] = {
    0, INFINITY, NAN, 0.5, 1, 1.5, 2, 2.5, 3, 8, 1000, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, DBL_TRUE_MIN,
    DBL_MIN, DBL_MAX, 0x1p23 + 1, 0x1p52 + 1, 0.5 - 0x1p-25, 0.5 - 0x1p-54,
    // The float and the double that are closest to a multiple of pi/2.
    16367173 * 0x1p72, 6381956970095103 * 0x1p797};
enum { SPECIAL_COUNT = 2 * sizeof special_values / sizeof *special_values };

static const double special_orders[] = {-1, 0, 1, 2, 3, 128};
static const double special_exponents[] = {0,    1,    -1,    127,  128,    -126,   -127,
                                           -149, -150, 1023,  1024, -1022,  -1074,  -1075,
                                           276,  2097, -2098, -277, 0x1p30, INT_MIN};

static double representable(const Sampler *sampler, double value) {
    return sampler->is_float ? (float)value : value;
}

static double stepped(const Sampler *sampler, double value, int steps) {
    value = representable(sampler, value);
    for (int step = 0; step < abs(steps); step++)
        value = sampler->is_float ? nextafterf((float)value, (float)steps * INFINITY)
                                  : nextafter(value, steps * (double)INFINITY);
    return value;
}

static double special_argument(char kind, size_t index) {
    if (kind == 'n')
        return special_orders[index % COUNT_OF(special_orders)];
    if (kind == 'e')
        return special_exponents[index % COUNT_OF(special_exponents)];
    return index % 2 ? -special_values[index / 2] : special_values[index / 2];
}

static size_t special_count(char kind) {
    if (kind == 'n' || kind == 'e')
        return kind == 'n' ? COUNT_OF(special_orders) : COUNT_OF(special_exponents);
    return kind ? SPECIAL_COUNT : 1;
}

// Every pair of special values for the first two arguments, and random ones for the others.
static void add_special_values(Sampler *sampler) {
    const char *kinds = sampler->function->arguments;
    for (size_t pair = 0; pair < special_count(kinds[0]) * special_count(kinds[1]); pair++) {
        size_t choices[] = {pair % special_count(kinds[0]), pair / special_count(kinds[0]),
                            lrand48() % SPECIAL_COUNT, lrand48() % SPECIAL_COUNT};
        Arguments arguments = {0};
        for (size_t index = 0; kinds[index]; index++)
            arguments.values[index] =
                representable(sampler, special_argument(kinds[index], choices[index]));
        *sampler->next++ = arguments;
    }
}

static int sign_at(const Sampler *sampler, double x) {
    NUMBER(exact);
    evaluate_exactly(exact, sampler->function, (Arguments){{x}}, sampler->is_float);
    return mpfr_nan_p(exact) ? 0 : mpfr_sgn(exact);
}

// Relative error is hardest to keep beside a zero or a pole, so bisection looks for those.
static void add_sign_changes(Sampler *sampler) {
    enum { INTERVALS = 24, BISECTIONS = 60, NEIGHBOURS = 3 };
    double start = fmax(sampler->function->low, -12) + 0.01;
    double width = (fmin(sampler->function->high, 12) - start) / INTERVALS;
    for (int interval = 0; interval < INTERVALS; interval++) {
        double low = start + interval * width, high = low + width;
        int low_sign = sign_at(sampler, low);
        if (low_sign * sign_at(sampler, high) >= 0)
            continue;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = (low + high) / 2;
            *(sign_at(sampler, middle) == low_sign ? &low : &high) = middle;
        }
        for (int steps = -NEIGHBOURS; steps <= NEIGHBOURS; steps++)
            *sampler->next++ = (Arguments){{stepped(sampler, low, steps)}};
    }
}

// drand48 alone would leave a double's last bits zero.
static double uniform(double low, double high) {
    return low + (high - low) * (drand48() + drand48() * 0x1p-48);
}

static int integer_between(int low, int high) {
    return low + (int)(lrand48() % (high - low + 1));
}

static double with_exponent_between(int low, int high) {
    return ldexp(lrand48() % 2 ? uniform(1, 2) : uniform(-2, -1), integer_between(low, high));
}

static double random_real(const Sampler *sampler) {
    double low = sampler->function->low, high = sampler->function->high;
    int digits = sampler->is_float ? FLT_MANT_DIG : DBL_MANT_DIG;
    int largest = sampler->is_float ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
    switch (lrand48() % 10) {
    case 0: return with_exponent_between(-largest - digits, largest);
    case 1: return with_exponent_between(-digits - 2, digits + 2);
    case 2: return integer_between(-1, 2) + with_exponent_between(-digits, -1);
    case 3: return stepped(sampler, integer_between(-200, 200) / 16.0, integer_between(-2, 2));
    case 4: return rint(with_exponent_between(0, digits - 8)) * M_PI_2;
    case 5: return uniform(low, high) / 7; // Float's exponents reach about an eighth as far.
    case 6:
    case 7: return uniform(fmax(low, -2), fmin(high, 2)) * (lrand48() % 3 ? 1 : 5);
    default: return uniform(low, high);
    }
}

// Mostly such that the power is finite, and often an integer.
static double random_power(const Sampler *sampler, double base) {
    double reach = sampler->is_float ? 150 : 1075;
    double power = uniform(-reach, reach) / log2(fabs(base));
    switch (lrand48() % 4) {
    case 0: return random_real(sampler);
    case 1: return rint(power);
    default: return power;
    }
}

static double random_argument(const Sampler *sampler, char kind, double first) {
    switch (kind) {
    case 'n': return lrand48() % 4 ? integer_between(0, 20) : integer_between(-2, 130);
    case 'e': return rint(with_exponent_between(0, sampler->is_float ? 8 : 11));
    case 'y': return random_power(sampler, first);
    default:
        // An argument near the first one's size matters at every size.
        return first != 0 && lrand48() % 4 == 0 ? first * uniform(-2, 2) : random_real(sampler);
    }
}

static void add_random_sample(Sampler *sampler) {
    const char *kinds = sampler->function->arguments;
    Arguments arguments = {0};
    for (size_t index = 0; kinds[index]; index++)
        arguments.values[index] =
            representable(sampler, random_argument(sampler, kinds[index], arguments.values[0]));
    *sampler->next++ = arguments;
}

size_t choose_samples(Arguments *samples, const Function *function, bool is_float,
                      size_t random_count, unsigned seed) {
    Sampler sampler = {function, is_float, samples};
    srand48(seed);
    add_special_values(&sampler);
    if (strcmp(function->arguments, "x") == 0)
        add_sign_changes(&sampler);
    for (size_t count = 0; count < random_count; count++)
        add_random_sample(&sampler);
    return (size_t)(sampler.next - samples);
}
