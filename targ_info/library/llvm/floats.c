// LLVM's half and bfloat, each in the bits of a short, and its minimum and maximum.

float __llvm_half_to_float(unsigned short half) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
}

unsigned short __llvm_float_to_half(float value) {
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

unsigned short __llvm_double_to_half(double value) {
    unsigned short half;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(half) : "d"(value));
    return half;
}

// A bfloat is the top half of a float.
float __llvm_bfloat_to_float(unsigned short bfloat) {
    return __uint_as_float((unsigned)bfloat << 16);
}

unsigned short __llvm_float_to_bfloat(float value) {
    unsigned short bfloat;
    if (__nvopencc_architecture() >= 80) {
        asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bfloat) : "f"(value));
        return bfloat;
    }
    unsigned bits = __float_as_uint(value);
    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// Rounding to odd first keeps the second rounding right (Boldo and Melquiond, 2008).
unsigned short __llvm_double_to_bfloat(double value) {
    float truncated = __double2float_rz(value);
    return __llvm_float_to_bfloat(
        __uint_as_float(__float_as_uint(truncated) | (truncated != value)));
}

// A NaN wins, and the sum passes it on. PTX's min and max already put -0 below +0.
#define EXTREME(T, name, function)                                                                 \
    T __llvm_##name(T a, T b) {                                                                    \
        return a != a || b != b ? a + b : function(a, b);                                          \
    }
EXTREME(float, minimumf, fminf)
EXTREME(float, maximumf, fmaxf)
EXTREME(double, minimum, fmin)
EXTREME(double, maximum, fmax)
