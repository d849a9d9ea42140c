#include "tests/math/support/references.h"

#include <limits.h>
#include <math.h>

#define NEAREST MPFR_RNDN
#pragma GCC diagnostic ignored "-Wunused-parameter"

// Terms and steps this much smaller than their sum are dropped.
enum { NEGLIGIBLE_BITS = 90 };

static double to_double(mpfr_srcptr x) {
    return mpfr_get_d(x, NEAREST);
}

static bool is_negligible(mpfr_srcptr term, mpfr_srcptr sum) {
    return !mpfr_regular_p(term) || mpfr_get_exp(term) < mpfr_get_exp(sum) - NEGLIGIBLE_BITS;
}

static void divide_by_root_pi(mpfr_ptr x) {
    NUMBER(root);
    mpfr_const_pi(root, NEAREST);
    mpfr_sqrt(root, root, NEAREST);
    mpfr_div(x, x, root, NEAREST);
}

// Unlike MPFR's, this is negative at -0.
void reference_rsqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_sqrt(r, x, NEAREST);
    mpfr_ui_div(r, 1, r, NEAREST);
}

void reference_rcbrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_cbrt(r, x, NEAREST);
    mpfr_ui_div(r, 1, r, NEAREST);
}

void reference_length(mpfr_ptr r, int power, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c,
                      mpfr_srcptr d) {
    mpfr_hypot(r, a, b, NEAREST);
    mpfr_hypot(r, r, c, NEAREST);
    mpfr_hypot(r, r, d, NEAREST);
    mpfr_pow_si(r, r, power, NEAREST);
}

// The asymptotic series, whose terms become negligible long before they grow again.
static void far_erfcx(mpfr_ptr r, mpfr_srcptr x) {
    NUMBER(term);
    mpfr_ui_div(term, 1, x, NEAREST);
    mpfr_set(r, term, NEAREST);
    for (int k = 1; !is_negligible(term, r); k++) {
        mpfr_mul_d(term, term, 0.5 - k, NEAREST);
        mpfr_div(term, term, x, NEAREST);
        mpfr_div(term, term, x, NEAREST);
        mpfr_add(r, r, term, NEAREST);
    }
    divide_by_root_pi(r);
}

void reference_erfcx(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    if (to_double(x) > 10) {
        far_erfcx(r, x);
        return;
    }
    NUMBER(growth);
    mpfr_sqr(growth, x, NEAREST);
    mpfr_exp(growth, growth, NEAREST);
    mpfr_erfc(r, x, NEAREST);
    mpfr_mul(r, r, growth, NEAREST);
}

// Newton's method on erf, for |x| up to one half.
static void central_erfinv(mpfr_ptr r, mpfr_srcptr x) {
    NUMBER(step);
    NUMBER(slope);
    mpfr_set(r, x, NEAREST);
    for (mpfr_set(step, x, NEAREST); !is_negligible(step, r); mpfr_sub(r, r, step, NEAREST)) {
        mpfr_sqr(slope, r, NEAREST);
        mpfr_neg(slope, slope, NEAREST);
        mpfr_exp(slope, slope, NEAREST);
        divide_by_root_pi(slope);
        mpfr_erf(step, r, NEAREST);
        mpfr_sub(step, step, x, NEAREST);
        mpfr_div(step, step, slope, NEAREST);
        mpfr_div_ui(step, step, 2, NEAREST);
    }
}

// Newton's method on log(erfc), which is concave, for a `tail` below one half.
static void tail_erfcinv(mpfr_ptr r, mpfr_srcptr tail) {
    NUMBER(step);
    NUMBER(scaled);
    NUMBER(slope);
    NUMBER(depth);
    mpfr_log(depth, tail, NEAREST);
    mpfr_neg(depth, depth, NEAREST);
    mpfr_sqrt(r, depth, NEAREST);
    while (mpfr_number_p(r)) {
        reference_erfcx(scaled, r, NEAREST);
        mpfr_ui_div(slope, 2, scaled, NEAREST);
        divide_by_root_pi(slope);
        mpfr_log(step, scaled, NEAREST);
        mpfr_add(step, step, depth, NEAREST);
        mpfr_fms(step, r, r, step, NEAREST);
        mpfr_div(step, step, slope, NEAREST);
        mpfr_sub(r, r, step, NEAREST);
        if (fabs(to_double(step)) < 0x1p-45) // The next step would be about its square.
            break;
    }
}

// erfinv(x), where tail = 1 - |x| is given unrounded.
static void erfinv_with_tail(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr tail) {
    if (to_double(tail) >= 0.5) {
        central_erfinv(r, x);
        return;
    }
    tail_erfcinv(r, tail);
    mpfr_copysign(r, r, x, NEAREST);
}

void reference_erfinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    NUMBER(tail);
    mpfr_abs(tail, x, NEAREST);
    mpfr_ui_sub(tail, 1, tail, NEAREST);
    erfinv_with_tail(r, x, tail);
}

void reference_erfcinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    NUMBER(complement);
    NUMBER(tail);
    mpfr_ui_sub(complement, 1, x, NEAREST);
    mpfr_ui_sub(tail, 2, x, NEAREST);
    mpfr_min(tail, tail, x, NEAREST);
    erfinv_with_tail(r, complement, tail);
}

void reference_normcdf(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_sqrt_ui(r, 2, NEAREST);
    mpfr_div(r, x, r, NEAREST);
    mpfr_neg(r, r, NEAREST);
    mpfr_erfc(r, r, NEAREST);
    mpfr_div_ui(r, r, 2, NEAREST);
}

void reference_normcdfinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    NUMBER(factor);
    mpfr_mul_ui(factor, x, 2, NEAREST);
    reference_erfcinv(r, factor, NEAREST);
    mpfr_sqrt_ui(factor, 2, NEAREST);
    mpfr_mul(r, r, factor, NEAREST);
    mpfr_d_sub(r, 0.0, r, NEAREST);
}

void reference_lgamma(mpfr_ptr r, mpfr_srcptr x) {
    int sign;
    mpfr_lgamma(r, &sign, x, NEAREST);
}

// Unlike MPFR's, an odd order's zero at negative infinity is negative.
static void signed_jn(mpfr_ptr r, long order, mpfr_srcptr x) {
    mpfr_jn(r, order, x, NEAREST);
    if (mpfr_inf_p(x) && order % 2)
        mpfr_copysign(r, r, x, NEAREST);
}

void reference_j1(mpfr_ptr r, mpfr_srcptr x) {
    signed_jn(r, 1, x);
}

void reference_jn(mpfr_ptr r, mpfr_srcptr order, mpfr_srcptr x) {
    if (to_double(order) < 0)
        mpfr_set_nan(r);
    else
        signed_jn(r, mpfr_get_si(order, NEAREST), x);
}

void reference_yn(mpfr_ptr r, mpfr_srcptr order, mpfr_srcptr x) {
    if (to_double(order) < 0)
        mpfr_set_nan(r);
    else
        mpfr_yn(r, mpfr_get_si(order, NEAREST), x, NEAREST);
}

// The power series, which has no cancellation.
void reference_bessel_i(mpfr_ptr r, unsigned order, mpfr_srcptr x) {
    NUMBER(half);
    NUMBER(term);
    mpfr_div_ui(half, x, 2, NEAREST);
    mpfr_pow_ui(term, half, order, NEAREST);
    mpfr_set(r, term, NEAREST);
    if (!(fabs(to_double(x)) < 750)) {
        mpfr_mul_d(r, r, fabs(to_double(x)) * INFINITY, NEAREST);
        return;
    }
    mpfr_sqr(half, half, NEAREST);
    for (unsigned k = 1; !is_negligible(term, r); k++) {
        mpfr_mul(term, term, half, NEAREST);
        mpfr_div_ui(term, term, k * (k + order), NEAREST);
        mpfr_add(r, r, term, NEAREST);
    }
}

void reference_quotient(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y) {
    long quotient = 0;
    mpfr_remquo(r, &quotient, x, y, NEAREST);
    mpfr_set_si(r, mpfr_nan_p(r) ? 0 : quotient % 8, NEAREST);
}

void reference_ldexp(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr exponent, long multiplier) {
    mpfr_mul_2si(r, x, mpfr_get_si(exponent, NEAREST) * multiplier, NEAREST);
}

void reference_logb(mpfr_ptr r, mpfr_srcptr x) {
    mpfr_set_d(r, logb(to_double(x)), NEAREST);
}

void reference_ilogb(mpfr_ptr r, mpfr_srcptr x) {
    int special = mpfr_inf_p(x) ? INT_MAX : INT_MIN;
    mpfr_set_si(r, mpfr_regular_p(x) ? mpfr_get_exp(x) - 1 : special, NEAREST);
}

void reference_nextafter(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr toward, bool is_float) {
    double from = to_double(x), to = to_double(toward);
    mpfr_set_d(r, is_float ? nextafterf((float)from, (float)to) : nextafter(from, to), NEAREST);
}
