// LLVM's instructions and intrinsics on 128-bit integers, which llfe names after WHIRL's operators.

typedef unsigned __int128 Unsigned;
typedef __int128 Signed;
typedef unsigned long long Half;

#define OPERATION(T, name, operation)                                                              \
    T __llvm_##name(T a, T b) {                                                                    \
        return a operation b;                                                                      \
    }
OPERATION(Unsigned, ADD_u128, +)
OPERATION(Unsigned, SUB_u128, -)
OPERATION(Unsigned, MPY_u128, *)
OPERATION(Unsigned, DIV_u128, /)
OPERATION(Unsigned, REM_u128, %)
OPERATION(Unsigned, SHL_u128, <<)
OPERATION(Unsigned, LSHR_u128, >>)
OPERATION(Signed, DIV_s128, /)
OPERATION(Signed, REM_s128, %)
OPERATION(Signed, ASHR_s128, >>)

#define CONVERSION(To, name, From)                                                                 \
    To __llvm_##name(From value) {                                                                 \
        return value;                                                                              \
    }
CONVERSION(float, u128_to_float, Unsigned)
CONVERSION(float, s128_to_float, Signed)
CONVERSION(double, u128_to_double, Unsigned)
CONVERSION(double, s128_to_double, Signed)
CONVERSION(Unsigned, double_to_u128, double)
CONVERSION(Signed, double_to_s128, double)

int __llvm_popc_128(Unsigned x) {
    return __popcll((Half)(x >> 64)) + __popcll((Half)x);
}

int __llvm_clz_128(Unsigned x) {
    Half high = x >> 64;
    return high ? __clzll(high) : 64 + __clzll((Half)x);
}

Unsigned __llvm_brev_128(Unsigned x) {
    return (Unsigned)__brevll((Half)x) << 64 | __brevll((Half)(x >> 64));
}

Unsigned __llvm_bswap_128(Unsigned x) {
    return (Unsigned)__nv_bswap64_impl((Half)x) << 64 | __nv_bswap64_impl((Half)(x >> 64));
}
