// True values of the functions that MPFR lacks, or whose special cases CUDA defines otherwise.
// Each sets r. Those with a rounding mode have the shape of MPFR's own, and ignore it.
#pragma once

#include <mpfr.h>
#include <stdbool.h>

#define NUMBER(name) MPFR_DECL_INIT(name, 120)

void reference_rsqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_rcbrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_length(mpfr_ptr r, int power, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c,
                      mpfr_srcptr d);

void reference_erfcx(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_erfinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_erfcinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_normcdf(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_normcdfinv(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding);
void reference_lgamma(mpfr_ptr r, mpfr_srcptr x);

#define reference_j0(r, x) mpfr_j0(r, x, MPFR_RNDN)
#define reference_y0(r, x) mpfr_y0(r, x, MPFR_RNDN)
#define reference_y1(r, x) mpfr_y1(r, x, MPFR_RNDN)
void reference_j1(mpfr_ptr r, mpfr_srcptr x);
void reference_jn(mpfr_ptr r, mpfr_srcptr order, mpfr_srcptr x);
void reference_yn(mpfr_ptr r, mpfr_srcptr order, mpfr_srcptr x);
void reference_bessel_i(mpfr_ptr r, unsigned order, mpfr_srcptr x);

void reference_quotient(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y);
void reference_ldexp(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr exponent, long multiplier);
void reference_logb(mpfr_ptr r, mpfr_srcptr x);
void reference_ilogb(mpfr_ptr r, mpfr_srcptr x);
void reference_nextafter(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr toward, bool is_float);
