// Numbers of twice real's precision, each the unevaluated sum of two reals.
#pragma once

#include "targ_info/library/math/real.h"

typedef struct {
    real high, low;
} Wide;

#define WIDE(constant) ((Wide){constant, constant##_LOW})

static inline real narrow(Wide x) {
    return add(x.high, x.low);
}

static inline Wide wide_negate(Wide x) {
    return (Wide){-x.high, -x.low};
}

// Exact if `larger` is zero or has at least the exponent of `smaller`.
static inline Wide ordered_sum(real larger, real smaller) {
    real sum = add(larger, smaller);
    return (Wide){sum, add(subtract(larger, sum), smaller)};
}

// The same number, with `high` as its nearest real.
static inline Wide renormalized(Wide x) {
    return ordered_sum(x.high, x.low);
}

static inline Wide wide_add(Wide larger, Wide smaller) {
    Wide sum = ordered_sum(larger.high, smaller.high);
    return (Wide){sum.high, sum.low + (larger.low + smaller.low)};
}

static inline Wide exact_product(real x, real y) {
    real product = multiply(x, y);
    return (Wide){product, fma(x, y, -product)};
}

static inline Wide wide_times(Wide x, real y) {
    Wide product = exact_product(x.high, y);
    return (Wide){product.high, fma(x.low, y, product.low)};
}

static inline Wide wide_multiply(Wide x, Wide y) {
    Wide product = wide_times(x, y.high);
    return (Wide){product.high, fma(x.high, y.low, product.low)};
}

static inline real narrow_product(Wide x, real y) {
    return fma(x.high, y, x.low * y);
}
