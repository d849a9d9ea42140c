// CUDA's float intrinsics for speed before accuracy, which -use_fast_math selects too.
#define PRECISION 24
#include "targ_info/library/math/real.h"

float __expf(float x) {
    return __ptx_ex2_approx_f32(x * LOG2_E);
}

float __exp10f(float x) {
    return __ptx_ex2_approx_f32(x * LOG2_10);
}

float __log2f(float x) {
    return __ptx_lg2_approx_f32(x);
}

float __logf(float x) {
    return __ptx_lg2_approx_f32(x) * LN_2;
}

float __log10f(float x) {
    return __ptx_lg2_approx_f32(x) * LOG10_2;
}

float __fdividef(float x, float y) {
    return __ptx_div_approx_f32(x, y);
}

float __powf(float x, float y) {
    return __ptx_ex2_approx_f32(y * __ptx_lg2_approx_f32(x));
}

float __sinf(float x) {
    return __ptx_sin_approx_f32(x);
}

float __cosf(float x) {
    return __ptx_cos_approx_f32(x);
}

void __sincosf(float x, float *sine, float *cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

float __tanf(float x) {
    return __ptx_div_approx_f32(__sinf(x), __cosf(x));
}

float __tanhf(float x) {
    return __nvopencc_architecture() >= 75 ? __ptx_tanh_approx_f32(x) : tanhf(x);
}
