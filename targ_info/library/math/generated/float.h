// Written by generate.py from fits.py: change those, not this.
#pragma once

#define PI (0x1.921fb6p+1f)
#define PI_LOW (-0x1.777a5cp-24f)
#define HALF_PI (0x1.921fb6p+0f)
#define HALF_PI_LOW (-0x1.777a5cp-25f)
#define HALF_PI_LOWEST (-0x1.ee59dap-50f)
#define TWO_OVER_PI (0x1.45f306p-1f)
#define SQRT_PI (0x1.c5bf8ap+0f)
#define SQRT_2 (0x1.6a09e6p+0f)
#define SQRT_2_LOW (0x1.9fcef4p-26f)
#define LN_2 (0x1.62e43p-1f)
#define LN_2_LOW (-0x1.05c61p-29f)
#define LN_10 (0x1.26bb1cp+1f)
#define LN_10_LOW (-0x1.12aabap-25f)
#define LOG2_E (0x1.715476p+0f)
#define LOG2_E_LOW (0x1.4ae0cp-26f)
#define LOG2_10 (0x1.a934fp+1f)
#define LOG2_10_LOW (0x1.2f346ep-24f)
#define LOG10_E (0x1.bcb7b2p-2f)
#define LOG10_E_LOW (-0x1.5b235ep-27f)
#define LOG10_2 (0x1.344136p-2f)
#define LOG10_2_LOW (-0x1.ec10cp-27f)
#define TWELFTH (0x1.555556p-4f)
#define TWELFTH_LOW (-0x1.555556p-29f)
#define STIRLING_CONSTANT (0x1.acfe3ap-2f)
#define STIRLING_CONSTANT_LOW (-0x1.e6d052p-27f)
#define J0_ZERO_1 (0x1.33d152p+1f)
#define J0_ZERO_1_LOW (0x1.d2e368p-24f)
#define J0_ZERO_2 (0x1.6148f6p+2f)
#define J0_ZERO_2_LOW (-0x1.34f46ep-24f)
#define J0_ZERO_3 (0x1.14eb56p+3f)
#define J0_ZERO_3_LOW (0x1.999bdap-22f)
#define J1_ZERO_1 (0x1.ea7558p+1f)
#define J1_ZERO_1_LOW (-0x1.4a121ep-24f)
#define J1_ZERO_2 (0x1.c0ff6p+2f)
#define J1_ZERO_2_LOW (-0x1.8971b6p-23f)
#define Y0_ZERO_1 (0x1.c982ecp-1f)
#define Y0_ZERO_1_LOW (-0x1.cafa06p-27f)
#define Y0_ZERO_2 (0x1.fa9534p+1f)
#define Y0_ZERO_2_LOW (0x1.b30ad4p-24f)
#define Y0_ZERO_3 (0x1.c581dcp+2f)
#define Y0_ZERO_3_LOW (0x1.39c84p-24f)
#define Y1_ZERO_1 (0x1.193beep+1f)
#define Y1_ZERO_1_LOW (-0x1.6401b8p-24f)
#define Y1_ZERO_2 (0x1.5b7fe4p+2f)
#define Y1_ZERO_2_LOW (0x1.d0f606p-23f)
#define Y1_ZERO_3 (0x1.13127ap+3f)
#define Y1_ZERO_3_LOW (0x1.cc2d36p-22f)

// 2/pi in binary, from its integer part on.
static const Word two_over_pi_words[] = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
};

// expm1(t) / t, from its t^1 term on.
// Error 2^-26.1 for t in [-0.347, 0.347].
static inline real exp_series(real t) {
    real sum = 0x1.6b6f48p-10f;
    sum = fma(sum, t, 0x1.1227c2p-7f);
    sum = fma(sum, t, 0x1.55571ap-5f);
    sum = fma(sum, t, 0x1.5554bp-3f);
    sum = fma(sum, t, 0x1.fffffep-2f);
    return sum;
}

// log1p(t) / t, from its t^1 term on.
// Error 2^-27.7 for t in [-0.293, 0.4143].
static inline real log1p_series(real t) {
    real sum = -0x1.37a3bcp-4f;
    sum = fma(sum, t, 0x1.08720ap-3f);
    sum = fma(sum, t, -0x1.0f662ep-3f);
    sum = fma(sum, t, 0x1.226d12p-3f);
    sum = fma(sum, t, -0x1.54219ap-3f);
    sum = fma(sum, t, 0x1.99a414p-3f);
    sum = fma(sum, t, -0x1.000442p-2f);
    sum = fma(sum, t, 0x1.55555p-2f);
    sum = fma(sum, t, -0x1.fffff8p-2f);
    return sum;
}

// 2 atanh(u/2) / u, t = u^2, from its t^2 term on.
// Error 2^-36.7 for t in [0.0, 0.1178].
static inline real log_wide_series(real t) {
    real sum = 0x1.df8784p-12f;
    sum = fma(sum, t, 0x1.245324p-9f);
    sum = fma(sum, t, 0x1.9999fep-7f);
    return sum;
}

// sin(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.7 for t in [0.0, 0.625].
static inline real sin_series(real t) {
    real sum = -0x1.9945bap-13f;
    sum = fma(sum, t, 0x1.11075cp-7f);
    sum = fma(sum, t, -0x1.555546p-3f);
    return sum;
}

// cos(x), t = x^2, from its t^1 term on.
// Error 2^-31.6 for t in [0.0, 0.625].
static inline real cos_series(real t) {
    real sum = 0x1.9a796p-16f;
    sum = fma(sum, t, -0x1.6c0e5ap-10f);
    sum = fma(sum, t, 0x1.55554ep-5f);
    sum = fma(sum, t, -0x1p-1f);
    return sum;
}

// tan(x) / x, t = x^2, from its t^1 term on.
// Error 2^-25.3 for t in [0.0, 0.625].
static inline real tan_series(real t) {
    real sum = 0x1.2d24c8p-7f;
    sum = fma(sum, t, 0x1.cf5d9cp-9f);
    sum = fma(sum, t, 0x1.8ada14p-6f);
    sum = fma(sum, t, 0x1.b6891p-5f);
    sum = fma(sum, t, 0x1.112352p-3f);
    sum = fma(sum, t, 0x1.55552ap-2f);
    return sum;
}

// sinpi(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.8 for t in [0.0, 0.0625].
static inline real sinpi_series(real t) {
    real sum = -0x1.2dd7ep-1f;
    sum = fma(sum, t, 0x1.46606cp+1f);
    sum = fma(sum, t, -0x1.4abbcp+2f);
    return sum;
}

// cospi(x), t = x^2, from its t^1 term on.
// Error 2^-29.4 for t in [0.0, 0.0625].
static inline real cospi_series(real t) {
    real sum = 0x1.d0b418p-3f;
    sum = fma(sum, t, -0x1.55a5ecp+0f);
    sum = fma(sum, t, 0x1.03c19ep+2f);
    sum = fma(sum, t, -0x1.3bd3ccp+2f);
    return sum;
}

// asin(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.3 for t in [0.0, 0.25].
static inline real asin_series(real t) {
    real sum = 0x1.50b68ap-5f;
    sum = fma(sum, t, 0x1.97814ap-6f);
    sum = fma(sum, t, 0x1.7330dap-5f);
    sum = fma(sum, t, 0x1.33118ap-4f);
    sum = fma(sum, t, 0x1.55558ap-3f);
    return sum;
}

// atan(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.4 for t in [0.0, 1.0].
static inline real atan_series(real t) {
    real sum = -0x1.0f8682p-9f;
    sum = fma(sum, t, 0x1.8e8908p-7f);
    sum = fma(sum, t, -0x1.128786p-5f);
    sum = fma(sum, t, 0x1.ee141ep-5f);
    sum = fma(sum, t, -0x1.5de02ep-4f);
    sum = fma(sum, t, 0x1.c28ecap-4f);
    sum = fma(sum, t, -0x1.245206p-3f);
    sum = fma(sum, t, 0x1.999694p-3f);
    sum = fma(sum, t, -0x1.555552p-2f);
    return sum;
}

// sinh(x) / x, t = x^2, from its t^1 term on.
// Error 2^-30.2 for t in [0.0, 1.0].
static inline real sinh_series(real t) {
    real sum = 0x1.721d58p-19f;
    sum = fma(sum, t, 0x1.a036a4p-13f);
    sum = fma(sum, t, 0x1.1110c4p-7f);
    sum = fma(sum, t, 0x1.555556p-3f);
    return sum;
}

// tanh(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.1 for t in [0.0, 1.0].
static inline real tanh_series(real t) {
    real sum = -0x1.880284p-12f;
    sum = fma(sum, t, 0x1.351edep-9f);
    sum = fma(sum, t, -0x1.071e8p-7f);
    sum = fma(sum, t, 0x1.610afcp-6f);
    sum = fma(sum, t, -0x1.b99304p-5f);
    sum = fma(sum, t, 0x1.110e18p-3f);
    sum = fma(sum, t, -0x1.55554ep-2f);
    return sum;
}

// erf(x) / x - 1, t = x^2.
// Error 2^-29.5 for t in [0.0, 1.0].
static inline real erf_series(real t) {
    real sum = 0x1.4c5cb4p-14f;
    sum = fma(sum, t, -0x1.a5197ap-11f);
    sum = fma(sum, t, 0x1.542fecp-8f);
    sum = fma(sum, t, -0x1.b7fec4p-6f);
    sum = fma(sum, t, 0x1.ce2d52p-4f);
    sum = fma(sum, t, -0x1.81274p-2f);
    sum = fma(sum, t, 0x1.06eba8p-3f);
    return sum;
}

// log2(erfc(x)), t = x - 1.
// Error 2^-27.2 for t in [0.0, 3.0].
static inline real erf_tail(real t) {
    real sum = 0x1.168ffp-12f;
    sum = fma(sum, t, -0x1.580bf6p-9f);
    sum = fma(sum, t, 0x1.d307a4p-7f);
    sum = fma(sum, t, -0x1.ea5dfap-5f);
    sum = fma(sum, t, -0x1.3763ep+0f);
    sum = fma(sum, t, -0x1.e7531ap+1f);
    sum = fma(sum, t, -0x1.558eaep+1f);
    return sum;
}

// erfcx(x) (1 + sqrt(pi) x) - 1, t = x / (x + 4) - 1/2.
// Error 2^-24.3 for t in [-0.5, 0.5].
static inline real erfcx_numerator(real t) {
    real sum = -0x1.c12d0ap-2f;
    sum = fma(sum, t, -0x1.5e53dcp-2f);
    sum = fma(sum, t, 0x1.21ad48p+1f);
    sum = fma(sum, t, -0x1.d31dd2p+1f);
    sum = fma(sum, t, 0x1.019d1cp+2f);
    sum = fma(sum, t, -0x1.c2e444p+1f);
    sum = fma(sum, t, 0x1.36e0c4p+1f);
    sum = fma(sum, t, -0x1.3c29cp+0f);
    sum = fma(sum, t, 0x1.55477p-2f);
    sum = fma(sum, t, 0x1.3b89a2p-3f);
    sum = fma(sum, t, -0x1.39c6a4p-2f);
    sum = fma(sum, t, 0x1.bb9912p-4f);
    return sum;
}

// erfinv(x) / x - 1, t = -log(1 - x^2).
// Error 2^-27.8 for t in [0.0, 4.0].
static inline real erfinv_center(real t) {
    real sum = -0x1.5884f6p-27f;
    sum = fma(sum, t, 0x1.08355ep-22f);
    sum = fma(sum, t, -0x1.259092p-19f);
    sum = fma(sum, t, 0x1.4b6644p-18f);
    sum = fma(sum, t, 0x1.60b6a8p-15f);
    sum = fma(sum, t, -0x1.032a9ep-13f);
    sum = fma(sum, t, -0x1.32683ep-9f);
    sum = fma(sum, t, 0x1.7a79cp-7f);
    sum = fma(sum, t, 0x1.db29ecp-3f);
    sum = fma(sum, t, -0x1.d203b6p-4f);
    return sum;
}

// erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = sqrt(w) - 3.
// Error 2^-26.6 for t in [-1.0, 1.0].
static inline real erfinv_flank(real t) {
    real sum = -0x1.233f5cp-17f;
    sum = fma(sum, t, 0x1.56aba6p-17f);
    sum = fma(sum, t, 0x1.752212p-15f);
    sum = fma(sum, t, -0x1.7302p-13f);
    sum = fma(sum, t, 0x1.36e664p-12f);
    sum = fma(sum, t, 0x1.0b9354p-12f);
    sum = fma(sum, t, -0x1.13b86ap-8f);
    sum = fma(sum, t, 0x1.3ee9dcp-6f);
    sum = fma(sum, t, -0x1.c88fe2p-5f);
    return sum;
}

// erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = w^(-1/4) - 11/32.
// Error 2^-25.4 for t in [-0.1525, 0.1563].
static inline real erfinv_tail(real t) {
    real sum = -0x1.d101bap-1f;
    sum = fma(sum, t, 0x1.5de2f8p-2f);
    sum = fma(sum, t, 0x1.0122e8p+0f);
    sum = fma(sum, t, 0x1.45fdcep-4f);
    sum = fma(sum, t, -0x1.3a50bep-2f);
    sum = fma(sum, t, -0x1.fba258p-4f);
    sum = fma(sum, t, -0x1.ce9112p-7f);
    return sum;
}

// lgamma(1 + t) / t.
// Error 2^-26.4 for t in [-0.3125, 0.3125].
static inline real lgamma_near_1(real t) {
    real sum = 0x1.f0a4dap-4f;
    sum = fma(sum, t, -0x1.1b58bap-3f);
    sum = fma(sum, t, 0x1.fb90fcp-4f);
    sum = fma(sum, t, -0x1.21b022p-3f);
    sum = fma(sum, t, 0x1.5b54f4p-3f);
    sum = fma(sum, t, -0x1.a8f09p-3f);
    sum = fma(sum, t, 0x1.151324p-2f);
    sum = fma(sum, t, -0x1.9a4ce8p-2f);
    sum = fma(sum, t, 0x1.a51a66p-1f);
    sum = fma(sum, t, -0x1.2788dp-1f);
    return sum;
}

// lgamma(2 + t) / t.
// Error 2^-25.8 for t in [-0.6875, 1.0].
static inline real lgamma_near_2(real t) {
    real sum = -0x1.48a618p-15f;
    sum = fma(sum, t, 0x1.1a47a2p-13f);
    sum = fma(sum, t, -0x1.01c546p-12f);
    sum = fma(sum, t, 0x1.00b852p-11f);
    sum = fma(sum, t, -0x1.34e7fap-10f);
    sum = fma(sum, t, 0x1.7b8df2p-9f);
    sum = fma(sum, t, -0x1.e43f5cp-8f);
    sum = fma(sum, t, 0x1.512f8p-6f);
    sum = fma(sum, t, -0x1.13dfaep-4f);
    sum = fma(sum, t, 0x1.4a34cep-2f);
    sum = fma(sum, t, 0x1.b0ee6p-2f);
    return sum;
}

// 1 / tgamma(1 + t), from its t^1 term on.
// Error 2^-27.4 for t in [-0.5, 0.5].
static inline real gamma_reciprocal(real t) {
    real sum = -0x1.1b6286p-10f;
    sum = fma(sum, t, 0x1.d1bcf2p-8f);
    sum = fma(sum, t, -0x1.3bee1p-7f);
    sum = fma(sum, t, -0x1.598954p-5f);
    sum = fma(sum, t, 0x1.551326p-3f);
    sum = fma(sum, t, -0x1.5817d6p-5f);
    sum = fma(sum, t, -0x1.4fcf42p-1f);
    sum = fma(sum, t, 0x1.2788dp-1f);
    return sum;
}

// x times what Stirling's formula lacks, t = 1/x^2.
// Error 2^-25.0 for t in [0.0, 0.1111].
static inline real stirling_rest(real t) {
    real sum = -0x1.f3938p-12f;
    sum = fma(sum, t, 0x1.9da40ep-11f);
    sum = fma(sum, t, -0x1.6c181ep-9f);
    sum = fma(sum, t, 0x1.555556p-4f);
    return sum;
}

// j0(x), t = x^2, from its t^1 term on.
// Error 2^-26.0 for t in [0.0, 2.25].
static inline real j0_series(real t) {
    real sum = 0x1.ae95ecp-18f;
    sum = fma(sum, t, -0x1.c66484p-12f);
    sum = fma(sum, t, 0x1.fffbd4p-7f);
    sum = fma(sum, t, -0x1.fffff2p-3f);
    return sum;
}

// j1(x) / x, t = x^2, from its t^1 term on.
// Error 2^-27.5 for t in [0.0, 5.063].
static inline real j1_series(real t) {
    real sum = -0x1.6927cp-28f;
    sum = fma(sum, t, 0x1.6b35c8p-21f);
    sum = fma(sum, t, -0x1.c716bcp-15f);
    sum = fma(sum, t, 0x1.55554ap-9f);
    sum = fma(sum, t, -0x1p-4f);
    return sum;
}

// y0(x) - 2/pi log(x) j0(x), t = x^2.
// Error 2^-29.4 for t in [0.0, 0.25].
static inline real y0_series(real t) {
    real sum = 0x1.185dfap-11f;
    sum = fma(sum, t, -0x1.0759acp-6f);
    sum = fma(sum, t, 0x1.6bbcb6p-3f);
    sum = fma(sum, t, -0x1.2e4d6ap-4f);
    return sum;
}

// (y1(x) - 2/pi (log(x) j1(x) - 1/x)) / x, t = x^2.
// Error 2^-27.4 for t in [0.0, 1.891].
static inline real y1_series(real t) {
    real sum = -0x1.02cd62p-20f;
    sum = fma(sum, t, 0x1.2c6f6cp-14f);
    sum = fma(sum, t, -0x1.835caap-9f);
    sum = fma(sum, t, 0x1.bd3986p-5f);
    sum = fma(sum, t, -0x1.918662p-3f);
    return sum;
}

// y0(2 + t).
// Error 2^-25.3 for t in [-0.5, 0.5].
static inline real y0_near_2(real t) {
    real sum = 0x1.9e7926p-11f;
    sum = fma(sum, t, -0x1.12914cp-9f);
    sum = fma(sum, t, 0x1.6b247ep-9f);
    sum = fma(sum, t, 0x1.a714a4p-8f);
    sum = fma(sum, t, 0x1.135e1cp-5f);
    sum = fma(sum, t, -0x1.20b6bep-2f);
    sum = fma(sum, t, 0x1.b66794p-4f);
    sum = fma(sum, t, 0x1.054ff6p-1f);
    return sum;
}

// i0(x), t = x^2, from its t^1 term on.
// Error 2^-26.2 for t in [0.0, 64.0].
static inline real i0_series(real t) {
    real sum = 0x1.009a04p-54f;
    sum = fma(sum, t, 0x1.beadc6p-48f);
    sum = fma(sum, t, 0x1.6d2d1p-39f);
    sum = fma(sum, t, 0x1.feb504p-32f);
    sum = fma(sum, t, 0x1.23ccccp-24f);
    sum = fma(sum, t, 0x1.c706d4p-18f);
    sum = fma(sum, t, 0x1.c71e0ep-12f);
    sum = fma(sum, t, 0x1.ffffecp-7f);
    sum = fma(sum, t, 0x1p-2f);
    return sum;
}

// i1(x) / x, t = x^2, from its t^1 term on.
// Error 2^-28.3 for t in [0.0, 64.0].
static inline real i1_series(real t) {
    real sum = 0x1.8c15dp-59f;
    sum = fma(sum, t, 0x1.a8237ap-52f);
    sum = fma(sum, t, 0x1.6812bp-43f);
    sum = fma(sum, t, 0x1.24d2aap-35f);
    sum = fma(sum, t, 0x1.84db4ep-28f);
    sum = fma(sum, t, 0x1.6c0b88p-21f);
    sum = fma(sum, t, 0x1.c71d68p-15f);
    sum = fma(sum, t, 0x1.55554ep-9f);
    sum = fma(sum, t, 0x1p-4f);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-24.7 for t in [-0.9048, 1.595].
static inline real j0_near_zero_1(real t) {
    real sum = -0x1.37837p-22f;
    sum = fma(sum, t, -0x1.37cfp-18f);
    sum = fma(sum, t, 0x1.6dc1fp-15f);
    sum = fma(sum, t, 0x1.15bf14p-12f);
    sum = fma(sum, t, -0x1.1f9f62p-9f);
    sum = fma(sum, t, -0x1.1bb38cp-7f);
    sum = fma(sum, t, 0x1.cfaecep-5f);
    sum = fma(sum, t, 0x1.ba1df4p-4f);
    sum = fma(sum, t, -0x1.09cdb4p-1f);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-24.7 for t in [-1.52, 1.48].
static inline real j0_near_zero_2(real t) {
    real sum = 0x1.20a98cp-21f;
    sum = fma(sum, t, 0x1.95a31ap-19f);
    sum = fma(sum, t, -0x1.85718p-15f);
    sum = fma(sum, t, -0x1.6ebf74p-13f);
    sum = fma(sum, t, 0x1.27df04p-9f);
    sum = fma(sum, t, 0x1.2f7ca6p-8f);
    sum = fma(sum, t, -0x1.b214eap-5f);
    sum = fma(sum, t, -0x1.f8f708p-6f);
    sum = fma(sum, t, 0x1.5c6e6p-2f);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-29.0 for t in [-1.654, -0.6537].
static inline real j0_near_zero_3(real t) {
    real sum = 0x1.50611cp-15f;
    sum = fma(sum, t, 0x1.235bcp-14f);
    sum = fma(sum, t, -0x1.1bdc18p-9f);
    sum = fma(sum, t, -0x1.5a48a4p-9f);
    sum = fma(sum, t, 0x1.67f5d4p-5f);
    sum = fma(sum, t, 0x1.0065b4p-6f);
    sum = fma(sum, t, -0x1.15f902p-2f);
    return sum;
}

// j1(zero + t) / t.
// Error 2^-23.9 for t in [-1.582, 1.668].
static inline real j1_near_zero_1(real t) {
    real sum = -0x1.12f81ep-21f;
    sum = fma(sum, t, -0x1.7eda6ep-19f);
    sum = fma(sum, t, 0x1.81b79cp-15f);
    sum = fma(sum, t, 0x1.6d8cp-13f);
    sum = fma(sum, t, -0x1.24a81ap-9f);
    sum = fma(sum, t, -0x1.5370e4p-8f);
    sum = fma(sum, t, 0x1.b58972p-5f);
    sum = fma(sum, t, 0x1.ae8a1ep-5f);
    sum = fma(sum, t, -0x1.9c6cf4p-2f);
    return sum;
}

// j1(zero + t) / t.
// Error 2^-24.6 for t in [-1.516, 0.9844].
static inline real j1_near_zero_2(real t) {
    real sum = 0x1.3b3406p-21f;
    sum = fma(sum, t, 0x1.350f16p-19f);
    sum = fma(sum, t, -0x1.7a918ep-15f);
    sum = fma(sum, t, -0x1.06ff7p-13f);
    sum = fma(sum, t, 0x1.140222p-9f);
    sum = fma(sum, t, 0x1.9a4a1p-9f);
    sum = fma(sum, t, -0x1.80c86cp-5f);
    sum = fma(sum, t, -0x1.5e70dap-6f);
    sum = fma(sum, t, 0x1.33518cp-2f);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-25.8 for t in [-0.3936, 0.6064].
static inline real y0_near_zero_1(real t) {
    real sum = 0x1.ba41c2p-4f;
    sum = fma(sum, t, -0x1.0b28fep-2f);
    sum = fma(sum, t, 0x1.182bdp-2f);
    sum = fma(sum, t, -0x1.a4ee2ap-3f);
    sum = fma(sum, t, 0x1.730ff6p-3f);
    sum = fma(sum, t, -0x1.85815ap-3f);
    sum = fma(sum, t, 0x1.957524p-3f);
    sum = fma(sum, t, -0x1.a4474ep-3f);
    sum = fma(sum, t, 0x1.c06a76p-3f);
    sum = fma(sum, t, -0x1.cf134ep-3f);
    sum = fma(sum, t, 0x1.c3b0a6p-3f);
    sum = fma(sum, t, -0x1.f7e39p-2f);
    sum = fma(sum, t, 0x1.c24372p-1f);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-25.4 for t in [-1.458, 1.542].
static inline real y0_near_zero_2(real t) {
    real sum = -0x1.25cd6cp-25f;
    sum = fma(sum, t, -0x1.894ab8p-23f);
    sum = fma(sum, t, -0x1.48b072p-18f);
    sum = fma(sum, t, 0x1.a99768p-15f);
    sum = fma(sum, t, 0x1.99985ep-13f);
    sum = fma(sum, t, -0x1.1e2f64p-9f);
    sum = fma(sum, t, -0x1.c1178ep-8f);
    sum = fma(sum, t, 0x1.df6d5ep-5f);
    sum = fma(sum, t, 0x1.a09c96p-5f);
    sum = fma(sum, t, -0x1.9c3426p-2f);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-28.6 for t in [-1.586, 0.9139].
static inline real y0_near_zero_3(real t) {
    real sum = 0x1.4d68dp-21f;
    sum = fma(sum, t, 0x1.670d28p-19f);
    sum = fma(sum, t, -0x1.8233bep-15f);
    sum = fma(sum, t, -0x1.26e2dep-13f);
    sum = fma(sum, t, 0x1.1d3782p-9f);
    sum = fma(sum, t, 0x1.b2f19ep-9f);
    sum = fma(sum, t, -0x1.8969cap-5f);
    sum = fma(sum, t, -0x1.5aef62p-6f);
    sum = fma(sum, t, 0x1.334ccap-2f);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-24.5 for t in [-0.8221, 1.553].
static inline real y1_near_zero_1(real t) {
    real sum = -0x1.e5d708p-18f;
    sum = fma(sum, t, 0x1.8c294p-15f);
    sum = fma(sum, t, -0x1.1c1fa4p-13f);
    sum = fma(sum, t, 0x1.1384a8p-12f);
    sum = fma(sum, t, -0x1.061aep-11f);
    sum = fma(sum, t, 0x1.123b48p-10f);
    sum = fma(sum, t, -0x1.53f4ccp-9f);
    sum = fma(sum, t, 0x1.e6ccc4p-8f);
    sum = fma(sum, t, -0x1.3a7e2p-8f);
    sum = fma(sum, t, -0x1.0d2bc6p-5f);
    sum = fma(sum, t, -0x1.e56f7p-4f);
    sum = fma(sum, t, 0x1.0aa484p-1f);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-25.2 for t in [-1.68, 1.57].
static inline real y1_near_zero_2(real t) {
    real sum = 0x1.352ea6p-26f;
    sum = fma(sum, t, -0x1.14940cp-21f);
    sum = fma(sum, t, -0x1.7c249ap-19f);
    sum = fma(sum, t, 0x1.85486cp-15f);
    sum = fma(sum, t, 0x1.3361fcp-13f);
    sum = fma(sum, t, -0x1.1be64ep-9f);
    sum = fma(sum, t, -0x1.10a2aep-8f);
    sum = fma(sum, t, 0x1.a15d9ep-5f);
    sum = fma(sum, t, 0x1.00b9f6p-5f);
    sum = fma(sum, t, -0x1.5c7c56p-2f);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-29.1 for t in [-1.596, -0.596].
static inline real y1_near_zero_3(real t) {
    real sum = -0x1.4a34aap-15f;
    sum = fma(sum, t, -0x1.1af112p-14f);
    sum = fma(sum, t, 0x1.12c1f6p-9f);
    sum = fma(sum, t, 0x1.4a1b3ep-9f);
    sum = fma(sum, t, -0x1.630a32p-5f);
    sum = fma(sum, t, -0x1.025174p-6f);
    sum = fma(sum, t, 0x1.15fa78p-2f);
    return sum;
}

// sqrt(x) times the modulus, t = 1/x^2.
// Error 2^-25.1 for t in [0.0, 0.01563].
static inline real bessel_amplitude_0(real t) {
    real sum = -0x1.8a6d34p-2f;
    sum = fma(sum, t, 0x1.55004ap-4f);
    sum = fma(sum, t, -0x1.98987ap-5f);
    sum = fma(sum, t, 0x1.988454p-1f);
    return sum;
}

// x times the phase's offset from its limit, t = 1/x^2.
// Error 2^-24.0 for t in [0.0, 0.01563].
static inline real bessel_phase_0(real t) {
    real sum = 0x1.22ae64p+0f;
    sum = fma(sum, t, -0x1.a44a7p-3f);
    sum = fma(sum, t, 0x1.0a9cdap-4f);
    sum = fma(sum, t, -0x1.fffffep-4f);
    return sum;
}

// i0(x) sqrt(x) / exp(x), t = 1/x.
// Error 2^-25.1 for t in [0.0, 0.125].
static inline real i0_far(real t) {
    real sum = 0x1.5e810cp-2f;
    sum = fma(sum, t, 0x1.ddbab2p-10f);
    sum = fma(sum, t, 0x1.04c0c8p-5f);
    sum = fma(sum, t, 0x1.cad754p-6f);
    sum = fma(sum, t, 0x1.98832p-5f);
    sum = fma(sum, t, 0x1.988454p-2f);
    return sum;
}

// sqrt(x) times the modulus, t = 1/x^2.
// Error 2^-25.1 for t in [0.0, 0.01563].
static inline real bessel_amplitude_1(real t) {
    real sum = 0x1.cc07aap-2f;
    sum = fma(sum, t, -0x1.3691aep-3f);
    sum = fma(sum, t, 0x1.325baap-3f);
    sum = fma(sum, t, 0x1.988454p-1f);
    return sum;
}

// x times the phase's offset from its limit, t = 1/x^2.
// Error 2^-25.3 for t in [0.0, 0.01563].
static inline real bessel_phase_1(real t) {
    real sum = -0x1.b9939p+0f;
    sum = fma(sum, t, 0x1.7681a8p-2f);
    sum = fma(sum, t, -0x1.4ff96ap-3f);
    sum = fma(sum, t, 0x1.8p-2f);
    return sum;
}

// i1(x) sqrt(x) / exp(x), t = 1/x.
// Error 2^-25.1 for t in [0.0, 0.125].
static inline real i1_far(real t) {
    real sum = -0x1.e645aap-2f;
    sum = fma(sum, t, 0x1.1d4beep-6f);
    sum = fma(sum, t, -0x1.81fdbcp-5f);
    sum = fma(sum, t, -0x1.7d1e78p-5f);
    sum = fma(sum, t, -0x1.3264f4p-3f);
    sum = fma(sum, t, 0x1.988454p-2f);
    return sum;
}
