// Written by generate.py from fits.py: change those, not this.
#pragma once

#define PI (0x1.921fb54442d18p+1)
#define PI_LOW (0x1.1a62633145c07p-53)
#define HALF_PI (0x1.921fb54442d18p+0)
#define HALF_PI_LOW (0x1.1a62633145c07p-54)
#define HALF_PI_LOWEST (-0x1.f1976b7ed8fbcp-110)
#define TWO_OVER_PI (0x1.45f306dc9c883p-1)
#define SQRT_PI (0x1.c5bf891b4ef6bp+0)
#define SQRT_2 (0x1.6a09e667f3bcdp+0)
#define SQRT_2_LOW (-0x1.bdd3413b26456p-54)
#define LN_2 (0x1.62e42fefa39efp-1)
#define LN_2_LOW (0x1.abc9e3b39803fp-56)
#define LN_10 (0x1.26bb1bbb55516p+1)
#define LN_10_LOW (-0x1.f48ad494ea3e9p-53)
#define LOG2_E (0x1.71547652b82fep+0)
#define LOG2_E_LOW (0x1.777d0ffda0d24p-56)
#define LOG2_10 (0x1.a934f0979a371p+1)
#define LOG2_10_LOW (0x1.7f2495fb7fa6dp-53)
#define LOG10_E (0x1.bcb7b1526e50ep-2)
#define LOG10_E_LOW (0x1.95355baaafad3p-57)
#define LOG10_2 (0x1.34413509f79ffp-2)
#define LOG10_2_LOW (-0x1.9dc1da994fd21p-59)
#define TWELFTH (0x1.5555555555555p-4)
#define TWELFTH_LOW (0x1.5555555555555p-58)
#define STIRLING_CONSTANT (0x1.acfe390c97d69p-2)
#define STIRLING_CONSTANT_LOW (0x1.3494bc9001442p-56)
#define J0_ZERO_1 (0x1.33d152e971b4p+1)
#define J0_ZERO_1_LOW (-0x1.0f539d7da258ep-53)
#define J0_ZERO_2 (0x1.6148f5b2c2e45p+2)
#define J0_ZERO_2_LOW (0x1.75054cd60a517p-54)
#define J0_ZERO_3 (0x1.14eb56cccdecap+3)
#define J0_ZERO_3_LOW (-0x1.51970714c7c25p-52)
#define J1_ZERO_1 (0x1.ea75575af6f09p+1)
#define J1_ZERO_1_LOW (-0x1.60155a9d1b256p-53)
#define J1_ZERO_2 (0x1.c0ff5f3b4725p+2)
#define J1_ZERO_2_LOW (-0x1.b226d9d243827p-54)
#define Y0_ZERO_1 (0x1.c982eb8d417eap-1)
#define Y0_ZERO_1_LOW (0x1.ea9d270347f83p-56)
#define Y0_ZERO_2 (0x1.fa9534d98569cp+1)
#define Y0_ZERO_2_LOW (-0x1.f06ae7804384ep-54)
#define Y0_ZERO_3 (0x1.c581dc4e72103p+2)
#define Y0_ZERO_3_LOW (-0x1.9774a495f56cfp-54)
#define Y1_ZERO_1 (0x1.193bed4dff243p+1)
#define Y1_ZERO_1_LOW (-0x1.bd1e50d219bfdp-55)
#define Y1_ZERO_2 (0x1.5b7fe4e87b02ep+2)
#define Y1_ZERO_2_LOW (0x1.dfe7bac228e8cp-52)
#define Y1_ZERO_3 (0x1.13127ae6169b4p+3)
#define Y1_ZERO_3_LOW (0x1.479cc068d9046p-52)

// 2/pi in binary, from its integer part on.
static const Word two_over_pi_words[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// expm1(t) / t, from its t^1 term on.
// Error 2^-55.4 for t in [-0.347, 0.347].
static inline real exp_series(real t) {
    real sum = 0x1.ae7d9a6f75bc4p-26;
    sum = fma(sum, t, 0x1.289fc22a7958ap-22);
    sum = fma(sum, t, 0x1.71de7d74ab858p-19);
    sum = fma(sum, t, 0x1.a019a9d275d1bp-16);
    sum = fma(sum, t, 0x1.a01a017970b23p-13);
    sum = fma(sum, t, 0x1.6c16c17df425p-10);
    sum = fma(sum, t, 0x1.1111111118406p-7);
    sum = fma(sum, t, 0x1.55555555526d8p-5);
    sum = fma(sum, t, 0x1.555555555553cp-3);
    sum = fma(sum, t, 0x1.0000000000004p-1);
    return sum;
}

// 2 atanh(u/2) / u, t = u^2, from its t^1 term on.
// Error 2^-59.0 for t in [0.0, 0.1178].
static inline real log_series(real t) {
    real sum = 0x1.2de6a6d924d2p-18;
    sum = fma(sum, t, 0x1.39c027c88ef2dp-16);
    sum = fma(sum, t, 0x1.7464f8a1f20cp-14);
    sum = fma(sum, t, 0x1.c71c58d9e282fp-12);
    sum = fma(sum, t, 0x1.249249388b9cbp-9);
    sum = fma(sum, t, 0x1.999999998c27fp-7);
    sum = fma(sum, t, 0x1.5555555555565p-4);
    return sum;
}

// 2 atanh(u/2) / u, t = u^2, from its t^2 term on.
// Error 2^-65.8 for t in [0.0, 0.1178].
static inline real log_wide_series(real t) {
    real sum = 0x1.0d2766060f433p-20;
    sum = fma(sum, t, 0x1.0fa0b0ae093bp-18);
    sum = fma(sum, t, 0x1.3b1d66012480ap-16);
    sum = fma(sum, t, 0x1.745cf324f4a2p-14);
    sum = fma(sum, t, 0x1.c71c720f68083p-12);
    sum = fma(sum, t, 0x1.2492492470167p-9);
    sum = fma(sum, t, 0x1.9999999999a4p-7);
    return sum;
}

// sin(x) / x, t = x^2, from its t^1 term on.
// Error 2^-57.3 for t in [0.0, 0.625].
static inline real sin_series(real t) {
    real sum = 0x1.5d9c7e511c6cep-33;
    sum = fma(sum, t, -0x1.ae5e9779515a1p-26);
    sum = fma(sum, t, 0x1.71de35d35795ap-19);
    sum = fma(sum, t, -0x1.a01a019caace4p-13);
    sum = fma(sum, t, 0x1.111111110ff9p-7);
    sum = fma(sum, t, -0x1.555555555555p-3);
    return sum;
}

// cos(x), t = x^2, from its t^1 term on.
// Error 2^-62.0 for t in [0.0, 0.625].
static inline real cos_series(real t) {
    real sum = -0x1.8ffe319ed0a74p-37;
    sum = fma(sum, t, 0x1.1eea8abc687a9p-29);
    sum = fma(sum, t, -0x1.27e4f8fa6d342p-22);
    sum = fma(sum, t, 0x1.a01a019e06436p-16);
    sum = fma(sum, t, -0x1.6c16c16c15f4bp-10);
    sum = fma(sum, t, 0x1.5555555555552p-5);
    sum = fma(sum, t, -0x1p-1);
    return sum;
}

// tan(x) / x, t = x^2, from its t^1 term on.
// Error 2^-55.5 for t in [0.0, 0.625].
static inline real tan_series(real t) {
    real sum = 0x1.5ac2a682b60b6p-16;
    sum = fma(sum, t, -0x1.6f9fdb637dfa7p-15);
    sum = fma(sum, t, 0x1.6ce0721dce076p-14);
    sum = fma(sum, t, -0x1.832c1d5e9dc7p-16);
    sum = fma(sum, t, 0x1.184e6ed41902ep-13);
    sum = fma(sum, t, 0x1.d5e4d777a8932p-13);
    sum = fma(sum, t, 0x1.379ffb5669763p-11);
    sum = fma(sum, t, 0x1.7d6853f55d123p-10);
    sum = fma(sum, t, 0x1.d6d7eab6e2645p-9);
    sum = fma(sum, t, 0x1.226e1d599de57p-7);
    sum = fma(sum, t, 0x1.664f492f7d59ep-6);
    sum = fma(sum, t, 0x1.ba1ba1b77c852p-5);
    sum = fma(sum, t, 0x1.11111111132bap-3);
    sum = fma(sum, t, 0x1.555555555554cp-2);
    return sum;
}

// sinpi(x) / x, t = x^2, from its t^1 term on.
// Error 2^-57.4 for t in [0.0, 0.0625].
static inline real sinpi_series(real t) {
    real sum = 0x1.e421f2aa46a7cp-12;
    sum = fma(sum, t, -0x1.e3010a5310f3p-8);
    sum = fma(sum, t, 0x1.5078309937765p-4);
    sum = fma(sum, t, -0x1.32d2cce3c6f5fp-1);
    sum = fma(sum, t, 0x1.466bc67759762p+1);
    sum = fma(sum, t, -0x1.4abbce625be4ep+2);
    return sum;
}

// cospi(x), t = x^2, from its t^1 term on.
// Error 2^-58.2 for t in [0.0, 0.0625].
static inline real cospi_series(real t) {
    real sum = -0x1.a832dd50422bep-14;
    sum = fma(sum, t, 0x1.f9ab61a8a75bep-10);
    sum = fma(sum, t, -0x1.a6d1c3e79b24p-6);
    sum = fma(sum, t, 0x1.e1f50653bbc6cp-3);
    sum = fma(sum, t, -0x1.55d3c7e3ae7d8p+0);
    sum = fma(sum, t, 0x1.03c1f081b59edp+2);
    sum = fma(sum, t, -0x1.3bd3cc9be45dep+2);
    return sum;
}

// asin(x) / x, t = x^2, from its t^1 term on.
// Error 2^-55.5 for t in [0.0, 0.25].
static inline real asin_series(real t) {
    real sum = 0x1.f8e2c03a90af6p-6;
    sum = fma(sum, t, -0x1.dc7089ffdbbe8p-7);
    sum = fma(sum, t, 0x1.2d5bea82d2d87p-6);
    sum = fma(sum, t, 0x1.c8ac25210fbd6p-8);
    sum = fma(sum, t, 0x1.8b334e9eebcd8p-7);
    sum = fma(sum, t, 0x1.c792d4084bca2p-7);
    sum = fma(sum, t, 0x1.1c63b9695e928p-6);
    sum = fma(sum, t, 0x1.6e8a8b2557d0bp-6);
    sum = fma(sum, t, 0x1.f1c7254ccca08p-6);
    sum = fma(sum, t, 0x1.6db6db5a5f9b9p-5);
    sum = fma(sum, t, 0x1.3333333344d35p-4);
    sum = fma(sum, t, 0x1.5555555555528p-3);
    return sum;
}

// atan(x) / x, t = x^2, from its t^1 term on.
// Error 2^-56.9 for t in [0.0, 1.0].
static inline real atan_series(real t) {
    real sum = 0x1.ebb1177e468b9p-17;
    sum = fma(sum, t, -0x1.5da55d5e678ebp-13);
    sum = fma(sum, t, 0x1.d7e2df6eb3799p-11);
    sum = fma(sum, t, -0x1.943e3eedbef8fp-9);
    sum = fma(sum, t, 0x1.f1a17c993ba56p-8);
    sum = fma(sum, t, -0x1.da5987217a353p-7);
    sum = fma(sum, t, 0x1.727fe106daed3p-6);
    sum = fma(sum, t, -0x1.f296f34a676e9p-6);
    sum = fma(sum, t, 0x1.2efd1498d5831p-5);
    sum = fma(sum, t, -0x1.5b118c55b0464p-5);
    sum = fma(sum, t, 0x1.836bbb59e2bdap-5);
    sum = fma(sum, t, -0x1.ae8aeadbb36d9p-5);
    sum = fma(sum, t, 0x1.e1c617c16660dp-5);
    sum = fma(sum, t, -0x1.110f3ce08a91cp-4);
    sum = fma(sum, t, 0x1.3b1384f9ca91cp-4);
    sum = fma(sum, t, -0x1.745d146dba7c1p-4);
    sum = fma(sum, t, 0x1.c71c71a9dadd9p-4);
    sum = fma(sum, t, -0x1.24924924409b4p-3);
    sum = fma(sum, t, 0x1.9999999998df1p-3);
    sum = fma(sum, t, -0x1.5555555555553p-2);
    return sum;
}

// sinh(x) / x, t = x^2, from its t^1 term on.
// Error 2^-59.4 for t in [0.0, 1.0].
static inline real sinh_series(real t) {
    real sum = 0x1.b17c5e1ed5a39p-41;
    sum = fma(sum, t, 0x1.612505da84d38p-33);
    sum = fma(sum, t, 0x1.ae644c758e4d3p-26);
    sum = fma(sum, t, 0x1.71de3a662cc42p-19);
    sum = fma(sum, t, 0x1.a01a01a003da7p-13);
    sum = fma(sum, t, 0x1.11111111111c5p-7);
    sum = fma(sum, t, 0x1.5555555555555p-3);
    return sum;
}

// tanh(x) / x, t = x^2, from its t^1 term on.
// Error 2^-58.5 for t in [0.0, 0.5625].
static inline real tanh_series(real t) {
    real sum = -0x1.94f7b3c34a6eap-20;
    sum = fma(sum, t, 0x1.4194cd7e1c34ep-17);
    sum = fma(sum, t, -0x1.1b5a8eb87fb3ap-15);
    sum = fma(sum, t, 0x1.889fcae5c8b7cp-14);
    sum = fma(sum, t, -0x1.f28e7f882bd06p-13);
    sum = fma(sum, t, 0x1.351ffa52c1389p-11);
    sum = fma(sum, t, -0x1.7d9d7e82b6396p-10);
    sum = fma(sum, t, 0x1.d6d363ef2fe59p-9);
    sum = fma(sum, t, -0x1.226e32c616e4p-7);
    sum = fma(sum, t, 0x1.664f486f429bcp-6);
    sum = fma(sum, t, -0x1.ba1ba1b9cc044p-5);
    sum = fma(sum, t, 0x1.1111111110ccfp-3);
    sum = fma(sum, t, -0x1.5555555555554p-2);
    return sum;
}

// erf(x) / x - 1, t = x^2.
// Error 2^-55.9 for t in [0.0, 1.0].
static inline real erf_series(real t) {
    real sum = -0x1.ac1a028a39e5p-31;
    sum = fma(sum, t, 0x1.d73d5a7a6e17p-27);
    sum = fma(sum, t, -0x1.5c0bbe9281506p-23);
    sum = fma(sum, t, 0x1.b9807e4301d26p-20);
    sum = fma(sum, t, -0x1.f4ca5b97c9364p-17);
    sum = fma(sum, t, 0x1.f9a2bb49b5fa4p-14);
    sum = fma(sum, t, -0x1.c02db03fde1bcp-11);
    sum = fma(sum, t, 0x1.565bccf907d89p-8);
    sum = fma(sum, t, -0x1.b82ce311f7014p-6);
    sum = fma(sum, t, 0x1.ce2f21a040b01p-4);
    sum = fma(sum, t, -0x1.812746b0379b5p-2);
    sum = fma(sum, t, 0x1.06eba8214db68p-3);
    return sum;
}

// log2(erfc(x)), t = x - 1.
// Error 2^-54.2 for t in [0.0, 5.0].
static inline real erf_tail(real t) {
    real sum = 0x1.bb1772ac14617p-36;
    sum = fma(sum, t, -0x1.208222cf747b9p-31);
    sum = fma(sum, t, 0x1.3e2aaa8ce7f77p-28);
    sum = fma(sum, t, -0x1.58454297a4d96p-26);
    sum = fma(sum, t, 0x1.8e3f6b0b266bdp-27);
    sum = fma(sum, t, 0x1.cbc6f6e715f7p-22);
    sum = fma(sum, t, -0x1.b4b3e2daa593fp-19);
    sum = fma(sum, t, 0x1.da085f12f9d1bp-17);
    sum = fma(sum, t, -0x1.4a35f28d1b5b6p-15);
    sum = fma(sum, t, 0x1.3ec6f4eaab4f4p-15);
    sum = fma(sum, t, 0x1.66fb8859a1d01p-12);
    sum = fma(sum, t, -0x1.7603aa0317872p-9);
    sum = fma(sum, t, 0x1.da576236cc36cp-7);
    sum = fma(sum, t, -0x1.eb31367b4134cp-5);
    sum = fma(sum, t, -0x1.37627e9b6157bp+0);
    sum = fma(sum, t, -0x1.e75328fe78bb5p+1);
    sum = fma(sum, t, -0x1.558eada6637f3p+1);
    return sum;
}

// 2^t.
// Error 2^-51.9 for t in [-0.5, 0.5].
static inline real rough_exp2(real t) {
    real sum = 0x1.e40c2daced1c4p-28;
    sum = fma(sum, t, 0x1.b673e0b0ba1b5p-24);
    sum = fma(sum, t, 0x1.62c109246a509p-20);
    sum = fma(sum, t, 0x1.ffcb5621f1f6ap-17);
    sum = fma(sum, t, 0x1.4309128788cf3p-13);
    sum = fma(sum, t, 0x1.5d87fe9cad58ap-10);
    sum = fma(sum, t, 0x1.3b2ab6fbcd062p-7);
    sum = fma(sum, t, 0x1.c6b08d703d591p-5);
    sum = fma(sum, t, 0x1.ebfbdff82c47ap-3);
    sum = fma(sum, t, 0x1.62e42fefa3a17p-1);
    sum = fma(sum, t, 0x1p+0);
    return sum;
}

// erfcx(x) (1 + sqrt(pi) x) - 1, t = x / (x + 4) - 1/2.
// Error 2^-54.8 for t in [-0.5, 0.5].
static inline real erfcx_numerator(real t) {
    real sum = 0x1.ad573488f70fdp-8;
    sum = fma(sum, t, 0x1.84cf6ec5b3dd9p-8);
    sum = fma(sum, t, -0x1.6b0a1b3e478ep-6);
    sum = fma(sum, t, -0x1.fb97b08920b3ep-7);
    sum = fma(sum, t, 0x1.8ba9bdd02a9f6p-5);
    sum = fma(sum, t, 0x1.1b501613cf069p-6);
    sum = fma(sum, t, -0x1.8082fed99bd08p-4);
    sum = fma(sum, t, 0x1.f1a473c95af2fp-7);
    sum = fma(sum, t, 0x1.503dd4406facdp-3);
    sum = fma(sum, t, -0x1.428e59f5f79adp-3);
    sum = fma(sum, t, -0x1.6e626886fb28bp-3);
    sum = fma(sum, t, 0x1.128f1b5bd8e6ap-1);
    sum = fma(sum, t, -0x1.5f7c18774fcf3p-2);
    sum = fma(sum, t, -0x1.61637e2af409ap-1);
    sum = fma(sum, t, 0x1.1e4c13f586bd2p+1);
    sum = fma(sum, t, -0x1.c73e410c201e4p+1);
    sum = fma(sum, t, 0x1.01dd3926f9edep+2);
    sum = fma(sum, t, -0x1.c46288e48b0fap+1);
    sum = fma(sum, t, 0x1.36d6f4c9e0603p+1);
    sum = fma(sum, t, -0x1.3bfdee8c59943p+0);
    sum = fma(sum, t, 0x1.554a22313de3p-2);
    sum = fma(sum, t, 0x1.3b8248678cf42p-3);
    sum = fma(sum, t, -0x1.39c6ab294a5f7p-2);
    sum = fma(sum, t, 0x1.bb991e7a3ffc3p-4);
    return sum;
}

// erfinv(x) / x - 1, t = -log(1 - x^2).
// Error 2^-58.0 for t in [0.0, 4.0].
static inline real erfinv_center(real t) {
    real sum = -0x1.8d0c59f753cfap-59;
    sum = fma(sum, t, 0x1.535d643437c5bp-54);
    sum = fma(sum, t, -0x1.fa2902068569bp-52);
    sum = fma(sum, t, -0x1.3c02f79eca29fp-47);
    sum = fma(sum, t, 0x1.a1078b0f77384p-43);
    sum = fma(sum, t, -0x1.a63e418b875c6p-40);
    sum = fma(sum, t, 0x1.7fe71437e189ep-38);
    sum = fma(sum, t, -0x1.e4b44a42e3a53p-39);
    sum = fma(sum, t, 0x1.680047f1f4ecfp-36);
    sum = fma(sum, t, -0x1.446843ca933dcp-31);
    sum = fma(sum, t, 0x1.d0ca7461fa4ap-31);
    sum = fma(sum, t, 0x1.85ed8c807f37cp-26);
    sum = fma(sum, t, -0x1.3fb13a95023b2p-25);
    sum = fma(sum, t, -0x1.0fd17214732f8p-20);
    sum = fma(sum, t, 0x1.0f1eff3a2a275p-19);
    sum = fma(sum, t, 0x1.87014ae6ef3eap-15);
    sum = fma(sum, t, -0x1.0c86b830f43cp-13);
    sum = fma(sum, t, -0x1.3211025e4b238p-9);
    sum = fma(sum, t, 0x1.7a72e72c1fe5bp-7);
    sum = fma(sum, t, 0x1.db29fb2fee5e2p-3);
    sum = fma(sum, t, -0x1.d203b725884abp-4);
    return sum;
}

// erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = sqrt(w) - 3.
// Error 2^-57.2 for t in [-1.0, 1.0].
static inline real erfinv_flank(real t) {
    real sum = 0x1.53d85ed99b9e2p-34;
    sum = fma(sum, t, -0x1.ce0e95f425d26p-33);
    sum = fma(sum, t, -0x1.63f3bbd784112p-32);
    sum = fma(sum, t, 0x1.18df73d2f7a8p-29);
    sum = fma(sum, t, -0x1.4ebe44f35dd1p-29);
    sum = fma(sum, t, -0x1.5c03c270f76e6p-28);
    sum = fma(sum, t, 0x1.b273be10566bep-26);
    sum = fma(sum, t, -0x1.40d4d8d7e941ap-25);
    sum = fma(sum, t, -0x1.77b90d9ad14ap-25);
    sum = fma(sum, t, 0x1.58b81973aa39p-22);
    sum = fma(sum, t, -0x1.3a2344917a0eap-21);
    sum = fma(sum, t, -0x1.136534d6f85f4p-22);
    sum = fma(sum, t, 0x1.06f0dc7f28d47p-18);
    sum = fma(sum, t, -0x1.34cefd777745fp-17);
    sum = fma(sum, t, 0x1.d8a6da79f931dp-19);
    sum = fma(sum, t, 0x1.7bf134fbf3264p-15);
    sum = fma(sum, t, -0x1.69a803e457b02p-13);
    sum = fma(sum, t, 0x1.36858d6d0cacfp-12);
    sum = fma(sum, t, 0x1.0a5dbe6c7b21p-12);
    sum = fma(sum, t, -0x1.13b7970ff2a7fp-8);
    sum = fma(sum, t, 0x1.3eea340b15562p-6);
    sum = fma(sum, t, -0x1.c88fe24e32dc7p-5);
    return sum;
}

// erfinv(x) / sqrt(w) - 1, w = -log(1 - x^2), t = w^(-1/4) - 11/32.
// Error 2^-56.7 for t in [-0.1525, 0.1563].
static inline real erfinv_tail(real t) {
    real sum = -0x1.0205cd833b53bp+37;
    sum = fma(sum, t, -0x1.3d9cc39a2590fp+34);
    sum = fma(sum, t, 0x1.1e66384597e19p+34);
    sum = fma(sum, t, 0x1.9985da49c1047p+31);
    sum = fma(sum, t, -0x1.e17b949f7aa33p+29);
    sum = fma(sum, t, -0x1.957b86ba1ac62p+27);
    sum = fma(sum, t, 0x1.7310049143998p+24);
    sum = fma(sum, t, 0x1.7cd013351c76bp+22);
    sum = fma(sum, t, -0x1.535b1a74157d1p+18);
    sum = fma(sum, t, -0x1.ae428fb14380fp+16);
    sum = fma(sum, t, 0x1.8c1262f04e15bp+11);
    sum = fma(sum, t, 0x1.3dabfd1e5351bp+10);
    sum = fma(sum, t, -0x1.1dffcd76fdd6cp+4);
    sum = fma(sum, t, -0x1.ea7ad46ad1b23p+3);
    sum = fma(sum, t, -0x1.8f669f499d584p-4);
    sum = fma(sum, t, 0x1.a3a5331f875e9p+0);
    sum = fma(sum, t, 0x1.ed8e1f7922419p+0);
    sum = fma(sum, t, -0x1.35e6eb01aac45p-1);
    sum = fma(sum, t, -0x1.874f587faa0a8p-1);
    sum = fma(sum, t, -0x1.bd73374399571p-1);
    sum = fma(sum, t, 0x1.7bea8c91669c6p-2);
    sum = fma(sum, t, 0x1.00f204a0875d8p+0);
    sum = fma(sum, t, 0x1.449b0fcdfde27p-4);
    sum = fma(sum, t, -0x1.3a4f8dad79d67p-2);
    sum = fma(sum, t, -0x1.fba14f2132c8ep-4);
    sum = fma(sum, t, -0x1.ce911aea5745ep-7);
    return sum;
}

// lgamma(1 + t) / t.
// Error 2^-55.1 for t in [-0.3125, 0.3125].
static inline real lgamma_near_1(real t) {
    real sum = 0x1.3d7e21f62f6e1p-4;
    sum = fma(sum, t, -0x1.53d431c7852e4p-4);
    sum = fma(sum, t, 0x1.97a03bf29df16p-5);
    sum = fma(sum, t, -0x1.aa5597d769638p-5);
    sum = fma(sum, t, 0x1.029877093d18fp-4);
    sum = fma(sum, t, -0x1.145c4fdd32e4p-4);
    sum = fma(sum, t, 0x1.246da208cfd7dp-4);
    sum = fma(sum, t, -0x1.3ae2b43421556p-4);
    sum = fma(sum, t, 0x1.556c4818e5453p-4);
    sum = fma(sum, t, -0x1.748eb6adb7f6p-4);
    sum = fma(sum, t, 0x1.9a01dd3b84f47p-4);
    sum = fma(sum, t, -0x1.c8065ff625ee9p-4);
    sum = fma(sum, t, 0x1.010b36b103f9ep-3);
    sum = fma(sum, t, -0x1.2703a1fb226d2p-3);
    sum = fma(sum, t, 0x1.5b40cb102f5efp-3);
    sum = fma(sum, t, -0x1.a8b9c17a70b51p-3);
    sum = fma(sum, t, 0x1.151322ac7d55p-2);
    sum = fma(sum, t, -0x1.9a4d55beab3c7p-2);
    sum = fma(sum, t, 0x1.a51a6625307d4p-1);
    sum = fma(sum, t, -0x1.2788cfc6fb619p-1);
    return sum;
}

// lgamma(2 + t) / t.
// Error 2^-55.2 for t in [-0.6875, 1.0].
static inline real lgamma_near_2(real t) {
    real sum = -0x1.921ae24522b92p-29;
    sum = fma(sum, t, 0x1.05f093b9bdf3fp-26);
    sum = fma(sum, t, -0x1.1f5addcc6306fp-25);
    sum = fma(sum, t, 0x1.a426e955d9b9ep-25);
    sum = fma(sum, t, -0x1.779304288ffdfp-24);
    sum = fma(sum, t, 0x1.b8da16d394d6p-23);
    sum = fma(sum, t, -0x1.eacac01845383p-22);
    sum = fma(sum, t, 0x1.020d6c48812f2p-20);
    sum = fma(sum, t, -0x1.11564ef06771ep-19);
    sum = fma(sum, t, 0x1.2565af506d5dep-18);
    sum = fma(sum, t, -0x1.3cc13358d81bdp-17);
    sum = fma(sum, t, 0x1.5811536893b1ep-16);
    sum = fma(sum, t, -0x1.78de3bd8a67f1p-15);
    sum = fma(sum, t, 0x1.a12789d492a3ap-14);
    sum = fma(sum, t, -0x1.d3fd4cd8f2c01p-13);
    sum = fma(sum, t, 0x1.0b36b008fa585p-11);
    sum = fma(sum, t, -0x1.38ac5c2bd428cp-10);
    sum = fma(sum, t, 0x1.7add6eabd2873p-9);
    sum = fma(sum, t, -0x1.e404fc219062dp-8);
    sum = fma(sum, t, 0x1.51322ac7d9e7p-6);
    sum = fma(sum, t, -0x1.13e001a5575edp-4);
    sum = fma(sum, t, 0x1.4a34cc4a60fa3p-2);
    sum = fma(sum, t, 0x1.b0ee6072093cep-2);
    return sum;
}

// 1 / tgamma(1 + t), from its t^1 term on.
// Error 2^-57.4 for t in [-0.5, 0.5].
static inline real gamma_reciprocal(real t) {
    real sum = 0x1.3d4d40311c1f2p-28;
    sum = fma(sum, t, -0x1.af06d3491877dp-23);
    sum = fma(sum, t, 0x1.305a2e756a6e4p-20);
    sum = fma(sum, t, -0x1.5032826979b47p-20);
    sum = fma(sum, t, -0x1.51cf70a06b32dp-16);
    sum = fma(sum, t, 0x1.0c8aaee16a6cfp-13);
    sum = fma(sum, t, -0x1.c364fa15cfe64p-13);
    sum = fma(sum, t, -0x1.3171138df016bp-10);
    sum = fma(sum, t, 0x1.d919c52509a0bp-8);
    sum = fma(sum, t, -0x1.3b4af2831b6e9p-7);
    sum = fma(sum, t, -0x1.59af103c300aap-5);
    sum = fma(sum, t, 0x1.5512320b435d2p-3);
    sum = fma(sum, t, -0x1.5815e8fa2715fp-5);
    sum = fma(sum, t, -0x1.4fcf4026afa28p-1);
    sum = fma(sum, t, 0x1.2788cfc6fb619p-1);
    return sum;
}

// x times what Stirling's formula lacks, t = 1/x^2.
// Error 2^-54.0 for t in [0.0, 0.1111].
static inline real stirling_rest(real t) {
    real sum = -0x1.4f90d2d872b76p+0;
    sum = fma(sum, t, 0x1.1160d3613f92cp+0);
    sum = fma(sum, t, -0x1.af66c4c1f25aep-2);
    sum = fma(sum, t, 0x1.d0fb6b98ef7dap-4);
    sum = fma(sum, t, -0x1.aa79d4ac5d8d4p-6);
    sum = fma(sum, t, 0x1.9b1abc6e4a824p-8);
    sum = fma(sum, t, -0x1.f5b132046e62fp-10);
    sum = fma(sum, t, 0x1.b948fda480979p-11);
    sum = fma(sum, t, -0x1.381368b02dc3dp-11);
    sum = fma(sum, t, 0x1.a01a017c423aap-11);
    sum = fma(sum, t, -0x1.6c16c16c11642p-9);
    sum = fma(sum, t, 0x1.5555555555555p-4);
    return sum;
}

// j0(x), t = x^2, from its t^1 term on.
// Error 2^-58.3 for t in [0.0, 2.25].
static inline real j0_series(real t) {
    real sum = 0x1.490197f097db2p-47;
    sum = fma(sum, t, -0x1.520969efdc707p-39);
    sum = fma(sum, t, 0x1.02e81ec587ec1p-31);
    sum = fma(sum, t, -0x1.2345670bb2161p-24);
    sum = fma(sum, t, 0x1.c71c71c6059cbp-18);
    sum = fma(sum, t, -0x1.c71c71c71b48ap-12);
    sum = fma(sum, t, 0x1.ffffffffffff2p-7);
    sum = fma(sum, t, -0x1p-2);
    return sum;
}

// j1(x) / x, t = x^2, from its t^1 term on.
// Error 2^-59.5 for t in [0.0, 5.063].
static inline real j1_series(real t) {
    real sum = -0x1.96118202653b3p-60;
    sum = fma(sum, t, 0x1.2c333bc3f126cp-51);
    sum = fma(sum, t, -0x1.52284a2fd2294p-43);
    sum = fma(sum, t, 0x1.27e4f5a5b9f48p-35);
    sum = fma(sum, t, -0x1.845c89f8c4dffp-28);
    sum = fma(sum, t, 0x1.6c16c16befba2p-21);
    sum = fma(sum, t, -0x1.c71c71c71c267p-15);
    sum = fma(sum, t, 0x1.5555555555552p-9);
    sum = fma(sum, t, -0x1p-4);
    return sum;
}

// y0(x) - 2/pi log(x) j0(x), t = x^2.
// Error 2^-57.1 for t in [0.0, 0.25].
static inline real y0_series(real t) {
    real sum = -0x1.a975091921ebfp-31;
    sum = fma(sum, t, 0x1.bcea9fee4f889p-24);
    sum = fma(sum, t, -0x1.3e997d630ff3bp-17);
    sum = fma(sum, t, 0x1.1a6206ba52b94p-11);
    sum = fma(sum, t, -0x1.075b1bbf42c5ep-6);
    sum = fma(sum, t, 0x1.6bbcb410342ap-3);
    sum = fma(sum, t, -0x1.2e4d699cbd01fp-4);
    return sum;
}

// (y1(x) - 2/pi (log(x) j1(x) - 1/x)) / x, t = x^2.
// Error 2^-56.8 for t in [0.0, 1.891].
static inline real y1_series(real t) {
    real sum = -0x1.b449876b33edp-51;
    sum = fma(sum, t, 0x1.289776941ce3dp-42);
    sum = fma(sum, t, -0x1.f0c31e91952dep-35);
    sum = fma(sum, t, 0x1.32e5919d14a91p-27);
    sum = fma(sum, t, -0x1.0a780aa131c8fp-20);
    sum = fma(sum, t, 0x1.2c7dbffc880d6p-14);
    sum = fma(sum, t, -0x1.835b97894b15bp-9);
    sum = fma(sum, t, 0x1.bd3975c75b48bp-5);
    sum = fma(sum, t, -0x1.91866143cbc8ap-3);
    return sum;
}

// y0(2 + t).
// Error 2^-53.9 for t in [-0.5, 0.5].
static inline real y0_near_2(real t) {
    real sum = 0x1.9b59ffa1932b6p-22;
    sum = fma(sum, t, -0x1.9d028270f5b94p-21);
    sum = fma(sum, t, 0x1.484373b44795ep-20);
    sum = fma(sum, t, -0x1.6564a872b7d9p-19);
    sum = fma(sum, t, 0x1.8c80f4632995ap-18);
    sum = fma(sum, t, -0x1.ab9d5b402750fp-17);
    sum = fma(sum, t, 0x1.d0100c44bb372p-16);
    sum = fma(sum, t, -0x1.fc7369e01d547p-15);
    sum = fma(sum, t, 0x1.17c1e656d9411p-13);
    sum = fma(sum, t, -0x1.317f4e4c7be77p-12);
    sum = fma(sum, t, 0x1.68bad8f28e6ccp-11);
    sum = fma(sum, t, -0x1.fc65509fabdbcp-10);
    sum = fma(sum, t, 0x1.6e6a04c6d769bp-9);
    sum = fma(sum, t, 0x1.a57be2ff6f339p-8);
    sum = fma(sum, t, 0x1.1359572454d42p-5);
    sum = fma(sum, t, -0x1.20b670067d32bp-2);
    sum = fma(sum, t, 0x1.b667a3914664cp-4);
    sum = fma(sum, t, 0x1.054ff5cd68c8dp-1);
    return sum;
}

// i0(x), t = x^2, from its t^1 term on.
// Error 2^-59.4 for t in [0.0, 64.0].
static inline real i0_series(real t) {
    real sum = 0x1.19800d981d524p-110;
    sum = fma(sum, t, 0x1.134e8f3cfc1bep-101);
    sum = fma(sum, t, 0x1.f190fdc2d3d9cp-92);
    sum = fma(sum, t, 0x1.40c52bd9f7c65p-82);
    sum = fma(sum, t, 0x1.69e16e5be99e8p-73);
    sum = fma(sum, t, 0x1.55ffc9878ac21p-64);
    sum = fma(sum, t, 0x1.0b314ade3517dp-55);
    sum = fma(sum, t, 0x1.522a4215f7c75p-47);
    sum = fma(sum, t, 0x1.522a441017ed7p-39);
    sum = fma(sum, t, 0x1.02e85c07aaf16p-31);
    sum = fma(sum, t, 0x1.23456789b6b1ep-24);
    sum = fma(sum, t, 0x1.c71c71c71bde4p-18);
    sum = fma(sum, t, 0x1.c71c71c71c759p-12);
    sum = fma(sum, t, 0x1.fffffffffffffp-7);
    sum = fma(sum, t, 0x1p-2);
    return sum;
}

// i1(x) / x, t = x^2, from its t^1 term on.
// Error 2^-62.2 for t in [0.0, 64.0].
static inline real i1_series(real t) {
    real sum = 0x1.150ae9e8adf43p-115;
    sum = fma(sum, t, 0x1.2971007958534p-106);
    sum = fma(sum, t, 0x1.1b9bf8c023ec8p-96);
    sum = fma(sum, t, 0x1.8af3e4cb92a7p-87);
    sum = fma(sum, t, 0x1.e27c06c88bae6p-78);
    sum = fma(sum, t, 0x1.f174a339e58c5p-69);
    sum = fma(sum, t, 0x1.ab82070606f2ap-60);
    sum = fma(sum, t, 0x1.2c9757b13ab96p-51);
    sum = fma(sum, t, 0x1.522a44075b053p-43);
    sum = fma(sum, t, 0x1.27e4fb76e0442p-35);
    sum = fma(sum, t, 0x1.845c8a0ced9ddp-28);
    sum = fma(sum, t, 0x1.6c16c16c16802p-21);
    sum = fma(sum, t, 0x1.c71c71c71c73cp-15);
    sum = fma(sum, t, 0x1.5555555555555p-9);
    sum = fma(sum, t, 0x1p-4);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-53.3 for t in [-0.9048, 1.595].
static inline real j0_near_zero_1(real t) {
    real sum = -0x1.889bd69769e74p-47;
    sum = fma(sum, t, 0x1.23f0fa538a9a2p-43);
    sum = fma(sum, t, 0x1.c6e0f956a59ffp-40);
    sum = fma(sum, t, -0x1.be31600273303p-36);
    sum = fma(sum, t, -0x1.5c161fc01b9ddp-32);
    sum = fma(sum, t, 0x1.2951624ead6b8p-28);
    sum = fma(sum, t, 0x1.7ff961c77cb66p-25);
    sum = fma(sum, t, -0x1.1cce2e4660a53p-21);
    sum = fma(sum, t, -0x1.232c77a3bf8b6p-18);
    sum = fma(sum, t, 0x1.6ed3b9eb5d14fp-15);
    sum = fma(sum, t, 0x1.15382ba042b8ap-12);
    sum = fma(sum, t, -0x1.1f992590cb188p-9);
    sum = fma(sum, t, -0x1.1bb1cbe1a3e81p-7);
    sum = fma(sum, t, 0x1.cfae864368cb1p-5);
    sum = fma(sum, t, 0x1.ba1deea029492p-4);
    sum = fma(sum, t, -0x1.09cdb3655128p-1);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-54.2 for t in [-1.52, 1.48].
static inline real j0_near_zero_2(real t) {
    real sum = 0x1.7c658849169fcp-48;
    sum = fma(sum, t, -0x1.081ae670bf34p-43);
    sum = fma(sum, t, -0x1.8425e1a91120bp-40);
    sum = fma(sum, t, 0x1.e2b8cfac95c4cp-36);
    sum = fma(sum, t, 0x1.1d02fea09ae8ep-32);
    sum = fma(sum, t, -0x1.41d6c182ae7f5p-28);
    sum = fma(sum, t, -0x1.2da37ab9e69e6p-25);
    sum = fma(sum, t, 0x1.32e6d8c2178d1p-21);
    sum = fma(sum, t, 0x1.ad77d73d98e5fp-19);
    sum = fma(sum, t, -0x1.863f481873bb5p-15);
    sum = fma(sum, t, -0x1.6f641f418383p-13);
    sum = fma(sum, t, 0x1.27e31fe9a7bfdp-9);
    sum = fma(sum, t, 0x1.2f7ffe9025523p-8);
    sum = fma(sum, t, -0x1.b2150cb41e8a8p-5);
    sum = fma(sum, t, -0x1.f8f72e7a848dbp-6);
    sum = fma(sum, t, 0x1.5c6e60a097823p-2);
    return sum;
}

// j0(zero + t) / t.
// Error 2^-55.9 for t in [-1.654, -0.6537].
static inline real j0_near_zero_3(real t) {
    real sum = 0x1.e9c29b385fdb3p-33;
    sum = fma(sum, t, 0x1.00599a426092cp-27);
    sum = fma(sum, t, 0x1.3f5202a63556ep-25);
    sum = fma(sum, t, -0x1.231b82e3d4a85p-21);
    sum = fma(sum, t, -0x1.2d06c29ed35a8p-19);
    sum = fma(sum, t, 0x1.787e34cdf990ep-15);
    sum = fma(sum, t, 0x1.d7d09ebe6f657p-14);
    sum = fma(sum, t, -0x1.0e0c23b7488d6p-9);
    sum = fma(sum, t, -0x1.48e59f6d92998p-9);
    sum = fma(sum, t, 0x1.68b987eada4cdp-5);
    sum = fma(sum, t, 0x1.00f7fe1645ee4p-6);
    sum = fma(sum, t, -0x1.15f79778e11b3p-2);
    return sum;
}

// j1(zero + t) / t.
// Error 2^-52.8 for t in [-1.582, 1.668].
static inline real j1_near_zero_1(real t) {
    real sum = -0x1.7416fc134a579p-48;
    sum = fma(sum, t, 0x1.0dc73e664ffbcp-43);
    sum = fma(sum, t, 0x1.5f778dff01b75p-40);
    sum = fma(sum, t, -0x1.ec0ef9cad8ce2p-36);
    sum = fma(sum, t, -0x1.03bcc5f517562p-32);
    sum = fma(sum, t, 0x1.4568f99369447p-28);
    sum = fma(sum, t, 0x1.17069db2f4ca1p-25);
    sum = fma(sum, t, -0x1.33825b088c8b3p-21);
    sum = fma(sum, t, -0x1.9799d4fa6133dp-19);
    sum = fma(sum, t, 0x1.83a06e2bdf094p-15);
    sum = fma(sum, t, 0x1.6e4c2d53bbd66p-13);
    sum = fma(sum, t, -0x1.24b34099524ddp-9);
    sum = fma(sum, t, -0x1.537544c3329d3p-8);
    sum = fma(sum, t, 0x1.b589d1da13818p-5);
    sum = fma(sum, t, 0x1.ae8a39f51ad1ep-5);
    sum = fma(sum, t, -0x1.9c6cf582cbf7ep-2);
    return sum;
}

// j1(zero + t) / t.
// Error 2^-53.5 for t in [-1.516, 0.9844].
static inline real j1_near_zero_2(real t) {
    real sum = 0x1.60eb05aeb00d5p-49;
    sum = fma(sum, t, -0x1.1ea7244d4bce4p-43);
    sum = fma(sum, t, -0x1.3b5641199bffbp-40);
    sum = fma(sum, t, 0x1.ecd031645765bp-36);
    sum = fma(sum, t, 0x1.c63182852612bp-33);
    sum = fma(sum, t, -0x1.4463a24917c5fp-28);
    sum = fma(sum, t, -0x1.d48dddf9a551bp-26);
    sum = fma(sum, t, 0x1.3026e0783d973p-21);
    sum = fma(sum, t, 0x1.4255b02a2d59p-19);
    sum = fma(sum, t, -0x1.796a751e30e5fp-15);
    sum = fma(sum, t, -0x1.07358bbdd6415p-13);
    sum = fma(sum, t, 0x1.13fbc7d69616fp-9);
    sum = fma(sum, t, 0x1.9a4b292e3e093p-9);
    sum = fma(sum, t, -0x1.80c83bdeee561p-5);
    sum = fma(sum, t, -0x1.5e70dc60362c1p-6);
    sum = fma(sum, t, 0x1.33518b3874e8ap-2);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-55.5 for t in [-0.3936, 0.6064].
static inline real y0_near_zero_1(real t) {
    real sum = -0x1.5e3502cc041a5p-3;
    sum = fma(sum, t, 0x1.4c6e7cfa650acp-1);
    sum = fma(sum, t, -0x1.f7219b5c739c1p-1);
    sum = fma(sum, t, 0x1.715cba170d89cp-1);
    sum = fma(sum, t, -0x1.197e79209c132p-2);
    sum = fma(sum, t, 0x1.7d8f48d515488p-3);
    sum = fma(sum, t, -0x1.4a8d46f88e8fdp-2);
    sum = fma(sum, t, 0x1.785bd423ce066p-2);
    sum = fma(sum, t, -0x1.4489c294f410ap-2);
    sum = fma(sum, t, 0x1.1c561941416e4p-2);
    sum = fma(sum, t, -0x1.0ea023111451ep-2);
    sum = fma(sum, t, 0x1.03b4fabab8b07p-2);
    sum = fma(sum, t, -0x1.ed178133f801cp-3);
    sum = fma(sum, t, 0x1.d5028145b3931p-3);
    sum = fma(sum, t, -0x1.c0cea6ed15912p-3);
    sum = fma(sum, t, 0x1.afc23916a5cd8p-3);
    sum = fma(sum, t, -0x1.a1b7bb38a1a8ep-3);
    sum = fma(sum, t, 0x1.96deac8f30e11p-3);
    sum = fma(sum, t, -0x1.8f7e2b56a1e8dp-3);
    sum = fma(sum, t, 0x1.8c08cfb66419ap-3);
    sum = fma(sum, t, -0x1.8d35b4aca3303p-3);
    sum = fma(sum, t, 0x1.9424b93323b73p-3);
    sum = fma(sum, t, -0x1.a396a8051871ap-3);
    sum = fma(sum, t, 0x1.c068086c275ep-3);
    sum = fma(sum, t, -0x1.cf18e6a4b4541p-3);
    sum = fma(sum, t, 0x1.c3b1338af3e1ep-3);
    sum = fma(sum, t, -0x1.f7e38a46d70ffp-2);
    sum = fma(sum, t, 0x1.c24371844b88ap-1);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-53.7 for t in [-1.458, 1.542].
static inline real y0_near_zero_2(real t) {
    real sum = 0x1.06e916bb1bf93p-46;
    sum = fma(sum, t, -0x1.3fa3ec3818322p-44);
    sum = fma(sum, t, 0x1.16be1790c4d6cp-43);
    sum = fma(sum, t, -0x1.c7d13cd4881d9p-42);
    sum = fma(sum, t, 0x1.678509e60e209p-39);
    sum = fma(sum, t, -0x1.8a1e1c47417ffp-37);
    sum = fma(sum, t, 0x1.890c55af57b9dp-35);
    sum = fma(sum, t, -0x1.96fd2bda9a037p-33);
    sum = fma(sum, t, 0x1.a58c19cd69f92p-31);
    sum = fma(sum, t, -0x1.f6bcb1284b351p-29);
    sum = fma(sum, t, 0x1.452f8172382b9p-26);
    sum = fma(sum, t, -0x1.776cc64e608bp-26);
    sum = fma(sum, t, -0x1.3b21719c4e36ep-22);
    sum = fma(sum, t, -0x1.48637364521c1p-18);
    sum = fma(sum, t, 0x1.ab2c1ff35a333p-15);
    sum = fma(sum, t, 0x1.9982765424e7cp-13);
    sum = fma(sum, t, -0x1.1e32bc4efcc17p-9);
    sum = fma(sum, t, -0x1.c116fdc59a5d6p-8);
    sum = fma(sum, t, 0x1.df6d59bf50eedp-5);
    sum = fma(sum, t, 0x1.a09c929036814p-5);
    sum = fma(sum, t, -0x1.9c34256a12a0cp-2);
    return sum;
}

// y0(zero + t) / t.
// Error 2^-53.6 for t in [-1.586, 0.9139].
static inline real y0_near_zero_3(real t) {
    real sum = 0x1.b71cd40b99098p-50;
    sum = fma(sum, t, -0x1.065f1e7f24bf1p-43);
    sum = fma(sum, t, -0x1.6d27965efad93p-40);
    sum = fma(sum, t, 0x1.f1887206a650cp-36);
    sum = fma(sum, t, 0x1.fa5dc950ba057p-33);
    sum = fma(sum, t, -0x1.442ad44ff0689p-28);
    sum = fma(sum, t, -0x1.0a28099e5b956p-25);
    sum = fma(sum, t, 0x1.34aa76b62b5dcp-21);
    sum = fma(sum, t, 0x1.6a922725a3e0ep-19);
    sum = fma(sum, t, -0x1.8177e501030afp-15);
    sum = fma(sum, t, -0x1.26dd71e38a903p-13);
    sum = fma(sum, t, 0x1.1d35e85fe111p-9);
    sum = fma(sum, t, 0x1.b2f14a955282p-9);
    sum = fma(sum, t, -0x1.8969c64cbf4abp-5);
    sum = fma(sum, t, -0x1.5aef611fc4d59p-6);
    sum = fma(sum, t, 0x1.334cca0697a5bp-2);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-53.0 for t in [-0.8221, 1.553].
static inline real y1_near_zero_1(real t) {
    real sum = -0x1.205cb28a8854fp-35;
    sum = fma(sum, t, 0x1.a29d46f026217p-32);
    sum = fma(sum, t, -0x1.097a587ec85e6p-29);
    sum = fma(sum, t, 0x1.8552b4f970abep-28);
    sum = fma(sum, t, -0x1.7fee010494532p-27);
    sum = fma(sum, t, 0x1.426adb41d1b45p-26);
    sum = fma(sum, t, -0x1.41b46a912e33ap-25);
    sum = fma(sum, t, 0x1.7d33c9ae8f4dfp-24);
    sum = fma(sum, t, -0x1.b7a7c9d7340f4p-23);
    sum = fma(sum, t, 0x1.e0c221e6f3fd2p-22);
    sum = fma(sum, t, -0x1.05144792a0a3cp-20);
    sum = fma(sum, t, 0x1.1e0fc8f25611fp-19);
    sum = fma(sum, t, -0x1.3a19e069d53a3p-18);
    sum = fma(sum, t, 0x1.586f0cab56bcep-17);
    sum = fma(sum, t, -0x1.7958e00d22b0bp-16);
    sum = fma(sum, t, 0x1.9d16ccd45c3b2p-15);
    sum = fma(sum, t, -0x1.c3faba0e6263cp-14);
    sum = fma(sum, t, 0x1.eea7bfa84e1dap-13);
    sum = fma(sum, t, -0x1.0b2d88554489cp-11);
    sum = fma(sum, t, 0x1.17ab4af29f08ep-10);
    sum = fma(sum, t, -0x1.5429dc55a14c4p-9);
    sum = fma(sum, t, 0x1.e671c7d129a9cp-8);
    sum = fma(sum, t, -0x1.3a6dec37403b1p-8);
    sum = fma(sum, t, -0x1.0d2af4e93242fp-5);
    sum = fma(sum, t, -0x1.e56f82217b8adp-4);
    sum = fma(sum, t, 0x1.0aa48442f014bp-1);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-53.6 for t in [-1.68, 1.57].
static inline real y1_near_zero_2(real t) {
    real sum = -0x1.fb4700ec1cc7dp-52;
    sum = fma(sum, t, 0x1.20ef4a71858d4p-49);
    sum = fma(sum, t, -0x1.5fd47ca2e862fp-48);
    sum = fma(sum, t, 0x1.133ee65448709p-45);
    sum = fma(sum, t, -0x1.d0ec0cd60495dp-43);
    sum = fma(sum, t, 0x1.4e62e461951c7p-40);
    sum = fma(sum, t, -0x1.36f6c49495b47p-38);
    sum = fma(sum, t, 0x1.3b429ec49c58ep-39);
    sum = fma(sum, t, -0x1.a7f61c955e9c6p-32);
    sum = fma(sum, t, 0x1.80b283f19966bp-28);
    sum = fma(sum, t, 0x1.b62ceedd2dac5p-26);
    sum = fma(sum, t, -0x1.255e6e5dcf2a5p-21);
    sum = fma(sum, t, -0x1.8061916a87746p-19);
    sum = fma(sum, t, 0x1.85b940ee275fdp-15);
    sum = fma(sum, t, 0x1.337c7e13ba7a4p-13);
    sum = fma(sum, t, -0x1.1be6db9926b0bp-9);
    sum = fma(sum, t, -0x1.10a329e2c270ep-8);
    sum = fma(sum, t, 0x1.a15d92dfe3e86p-5);
    sum = fma(sum, t, 0x1.00b9f8571ca23p-5);
    sum = fma(sum, t, -0x1.5c7c556f0c19ap-2);
    return sum;
}

// y1(zero + t) / t.
// Error 2^-55.9 for t in [-1.596, -0.596].
static inline real y1_near_zero_3(real t) {
    real sum = -0x1.d59016d55b63ap-33;
    sum = fma(sum, t, -0x1.e72057e8062e7p-28);
    sum = fma(sum, t, -0x1.1b53477f4d653p-25);
    sum = fma(sum, t, 0x1.20fa53351c282p-21);
    sum = fma(sum, t, 0x1.12d6e4c946b0ep-19);
    sum = fma(sum, t, -0x1.6fd4bc49b09bfp-15);
    sum = fma(sum, t, -0x1.b534c64371de5p-14);
    sum = fma(sum, t, 0x1.07a5b0bd95866p-9);
    sum = fma(sum, t, 0x1.3cecd084f207p-9);
    sum = fma(sum, t, -0x1.6395e191ee214p-5);
    sum = fma(sum, t, -0x1.02b393d6fc0dbp-6);
    sum = fma(sum, t, 0x1.15f993fc2244ep-2);
    return sum;
}

// sqrt(x) times the modulus, t = 1/x^2.
// Error 2^-53.5 for t in [0.0, 0.01563].
static inline real bessel_amplitude_0(real t) {
    real sum = -0x1.60f24fb5564cbp+33;
    sum = fma(sum, t, 0x1.3e3c708230306p+30);
    sum = fma(sum, t, -0x1.123a5f09718a4p+26);
    sum = fma(sum, t, 0x1.3b59697c12867p+21);
    sum = fma(sum, t, -0x1.29c7514e7de69p+16);
    sum = fma(sum, t, 0x1.1ca4655ffca8bp+11);
    sum = fma(sum, t, -0x1.53b9a7f5940fap+6);
    sum = fma(sum, t, 0x1.2a9a6a9f3003cp+2);
    sum = fma(sum, t, -0x1.bb85c75bfedb1p-2);
    sum = fma(sum, t, 0x1.524d949424e5fp-4);
    sum = fma(sum, t, -0x1.9884533d3098dp-5);
    sum = fma(sum, t, 0x1.9884533d4365p-1);
    return sum;
}

// x times the phase's offset from its limit, t = 1/x^2.
// Error 2^-49.7 for t in [0.0, 0.01563].
static inline real bessel_phase_0(real t) {
    real sum = 0x1.c421e0b4f455dp+36;
    sum = fma(sum, t, -0x1.8d1dc0bdb3c2cp+33);
    sum = fma(sum, t, 0x1.49f542503153dp+29);
    sum = fma(sum, t, -0x1.67a7aaa5b21f8p+24);
    sum = fma(sum, t, 0x1.38ed23350a92cp+19);
    sum = fma(sum, t, -0x1.087d0e715764bp+14);
    sum = fma(sum, t, 0x1.0a28321f84523p+9);
    sum = fma(sum, t, -0x1.777934b8cb9fbp+4);
    sum = fma(sum, t, 0x1.a35784093fb74p+0);
    sum = fma(sum, t, -0x1.ad3331fd976a4p-3);
    sum = fma(sum, t, 0x1.0aaaaaaa7a99fp-4);
    sum = fma(sum, t, -0x1.ffffffffffff6p-4);
    return sum;
}

// i0(x) sqrt(x) / exp(x), t = 1/x.
// Error 2^-52.9 for t in [0.0, 0.125].
static inline real i0_far(real t) {
    real sum = 0x1.12c649f1f537p+49;
    sum = fma(sum, t, -0x1.bc3aad7cd7724p+49);
    sum = fma(sum, t, 0x1.41274dcf5206ap+49);
    sum = fma(sum, t, -0x1.1584178da2217p+48);
    sum = fma(sum, t, 0x1.42235e54a14e4p+46);
    sum = fma(sum, t, -0x1.0b15885ee5b54p+44);
    sum = fma(sum, t, 0x1.481184266165ep+41);
    sum = fma(sum, t, -0x1.3164c1daac813p+38);
    sum = fma(sum, t, 0x1.b50f17307bcb7p+34);
    sum = fma(sum, t, -0x1.e4b25dd386feap+30);
    sum = fma(sum, t, 0x1.a1c9cee99e732p+26);
    sum = fma(sum, t, -0x1.176f6b9297c2ep+22);
    sum = fma(sum, t, 0x1.203e83a926fffp+17);
    sum = fma(sum, t, -0x1.c4dc668202ea7p+11);
    sum = fma(sum, t, 0x1.0d704707f3ba5p+6);
    sum = fma(sum, t, -0x1.54cc64a65957fp-1);
    sum = fma(sum, t, 0x1.9593a292c517p-4);
    sum = fma(sum, t, 0x1.6e1904634db7fp-5);
    sum = fma(sum, t, 0x1.debbe7c8a311ep-6);
    sum = fma(sum, t, 0x1.cb94dd37dcb68p-6);
    sum = fma(sum, t, 0x1.9884533d4e193p-5);
    sum = fma(sum, t, 0x1.9884533d4365p-2);
    return sum;
}

// sqrt(x) times the modulus, t = 1/x^2.
// Error 2^-53.8 for t in [0.0, 0.01563].
static inline real bessel_amplitude_1(real t) {
    real sum = 0x1.9af97d7fc0e5cp+33;
    sum = fma(sum, t, -0x1.71de12fe5afcp+30);
    sum = fma(sum, t, 0x1.3e7fcdc5f2b23p+26);
    sum = fma(sum, t, -0x1.6f12855012839p+21);
    sum = fma(sum, t, 0x1.5d97107459ea2p+16);
    sum = fma(sum, t, -0x1.54e74cb73ce56p+11);
    sum = fma(sum, t, 0x1.a630b162480cep+6);
    sum = fma(sum, t, -0x1.8b2cfd13f66ddp+2);
    sum = fma(sum, t, 0x1.48fa1ca3cf751p-1);
    sum = fma(sum, t, -0x1.3bf6583482408p-3);
    sum = fma(sum, t, 0x1.32633e6dee32cp-3);
    sum = fma(sum, t, 0x1.9884533d43651p-1);
    return sum;
}

// x times the phase's offset from its limit, t = 1/x^2.
// Error 2^-51.0 for t in [0.0, 0.01563].
static inline real bessel_phase_1(real t) {
    real sum = -0x1.015e768639adbp+37;
    sum = fma(sum, t, 0x1.c51fbeb30a17fp+33);
    sum = fma(sum, t, -0x1.79db7358c4d38p+29);
    sum = fma(sum, t, 0x1.9e6fa77f2465ap+24);
    sum = fma(sum, t, -0x1.6cad045310a88p+19);
    sum = fma(sum, t, 0x1.3a8e41d8e11f4p+14);
    sum = fma(sum, t, -0x1.47b72150c7635p+9);
    sum = fma(sum, t, 0x1.e9d6b7239e338p+4);
    sum = fma(sum, t, -0x1.2f47fdea50e72p+1);
    sum = fma(sum, t, 0x1.7bcccc1c6f45bp-2);
    sum = fma(sum, t, -0x1.4fffffffe45e1p-3);
    sum = fma(sum, t, 0x1.7fffffffffffdp-2);
    return sum;
}

// i1(x) sqrt(x) / exp(x), t = 1/x.
// Error 2^-52.8 for t in [0.0, 0.125].
static inline real i1_far(real t) {
    real sum = -0x1.05656052b328ep+49;
    sum = fma(sum, t, 0x1.ae7936f224c3ep+49);
    sum = fma(sum, t, -0x1.3b5000e0c3b2ep+49);
    sum = fma(sum, t, 0x1.132a1ab490de5p+48);
    sum = fma(sum, t, -0x1.41e183a378cfcp+46);
    sum = fma(sum, t, 0x1.0c89948d4e8d6p+44);
    sum = fma(sum, t, -0x1.4b8e21757086ap+41);
    sum = fma(sum, t, 0x1.35faec8b918cdp+38);
    sum = fma(sum, t, -0x1.bd45daa4b3cc8p+34);
    sum = fma(sum, t, 0x1.ef666b92eac4p+30);
    sum = fma(sum, t, -0x1.ac39288d8c118p+26);
    sum = fma(sum, t, 0x1.1f21172d39fd9p+22);
    sum = fma(sum, t, -0x1.28d50baf5737p+17);
    sum = fma(sum, t, 0x1.d333dbaa0ba4p+11);
    sum = fma(sum, t, -0x1.16c1103efb49bp+6);
    sum = fma(sum, t, 0x1.4f5443164d9dfp-1);
    sum = fma(sum, t, -0x1.e9408d0d4b419p-4);
    sum = fma(sum, t, -0x1.d6ce24fe88c49p-5);
    sum = fma(sum, t, -0x1.4f1cfacd565a7p-5);
    sum = fma(sum, t, -0x1.7efc0dd195c78p-5);
    sum = fma(sum, t, -0x1.32633e6df5393p-3);
    sum = fma(sum, t, 0x1.9884533d43651p-2);
    return sum;
}
