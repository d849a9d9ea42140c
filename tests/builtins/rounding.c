// RUN: %S/Inputs/run %s %t
// Each rounding mode rounds its own way, with constant operands and with unknown ones.

#include "Inputs/check.h"

#define CONSTANT(value) (value)

// The exact result is positive, and lies between `below` and `above`, nearer the latter.
#define BETWEEN(name, below, above, ...)                                                           \
    CHECK(name##_rn(__VA_ARGS__) == above && name##_ru(__VA_ARGS__) == above &&                    \
          name##_rz(__VA_ARGS__) == below && name##_rd(__VA_ARGS__) == below)
// A negative one tells rounding towards zero from rounding down.
#define NEGATIVE(name, below, above, ...)                                                          \
    CHECK(name##_rn(__VA_ARGS__) == -above && name##_rd(__VA_ARGS__) == -above &&                  \
          name##_rz(__VA_ARGS__) == -below && name##_ru(__VA_ARGS__) == -below)

#define CHECK_ALL(X)                                                                               \
    NEGATIVE(__float2int, 2, 3, X(-2.75f));                                                        \
    NEGATIVE(__float2ll, 2, 3, X(-2.75f));                                                         \
    NEGATIVE(__double2int, 2, 3, X(-2.75));                                                        \
    NEGATIVE(__double2ll, 2, 3, X(-2.75));                                                         \
    BETWEEN(__float2uint, 2, 3, X(2.75f));                                                         \
    BETWEEN(__float2ull, 2, 3, X(2.75f));                                                          \
    BETWEEN(__double2uint, 2, 3, X(2.75));                                                         \
    BETWEEN(__double2ull, 2, 3, X(2.75));                                                          \
    NEGATIVE(__int2float, 0x1.fffffep30f, 0x1p31f, X(-0x7fffffff));                                \
    NEGATIVE(__ll2float, 0x1.fffffep62f, 0x1p63f, X(-0x7fffffffffffffffll));                       \
    NEGATIVE(__ll2double, 0x1.fffffffffffffp62, 0x1p63, X(-0x7fffffffffffffffll));                 \
    BETWEEN(__uint2float, 0x1.fffffep31f, 0x1p32f, X(~0u));                                        \
    BETWEEN(__ull2float, 0x1.fffffep63f, 0x1p64f, X(~0ull));                                       \
    BETWEEN(__ull2double, 0x1.fffffffffffffp63, 0x1p64, X(~0ull));                                 \
    NEGATIVE(__double2float, 0x1.fffffep-1f, 1, X(-0x1.ffffffffp-1));                              \
    NEGATIVE(__fadd, 0x1.fffffep-1f, 1, X(-1.f), 0x1p-40f);                                        \
    NEGATIVE(__fsub, 0x1.fffffep-1f, 1, X(0x1p-40f), 1);                                           \
    NEGATIVE(__fmul, 0x1.fffffep-1f, 1, X(0x1.000002p0f), -0x1.fffffcp-1f);                        \
    NEGATIVE(__fmaf, 0x1.fffffep-1f, 1, X(0x1p-20f), 0x1p-20f, -1);                                \
    NEGATIVE(__fmaf_ieee, 0x1.fffffep-1f, 1, X(0x1p-20f), 0x1p-20f, -1);                           \
    NEGATIVE(__fdiv, 0x1.555554p-2f, 0x1.555556p-2f, X(-1.f), 3);                                  \
    NEGATIVE(__frcp, 0x1.555554p-2f, 0x1.555556p-2f, X(-3.f));                                     \
    BETWEEN(__fsqrt, 0x1.1e3778p1f, 0x1.1e377ap1f, X(5.f));                                        \
    NEGATIVE(__dadd, 0x1.fffffffffffffp-1, 1, X(-1.), 0x1p-80);                                    \
    NEGATIVE(__dsub, 0x1.fffffffffffffp-1, 1, X(0x1p-80), 1);                                      \
    NEGATIVE(__dmul, 0x1.fffffffffffffp-1, 1, X(0x1.0000000000001p0), -0x1.ffffffffffffep-1);      \
    NEGATIVE(__fma, 0x1.fffffffffffffp-1, 1, X(0x1p-40), 0x1p-40, -1);                             \
    NEGATIVE(__ddiv, 0x1.9999999999999p-3, 0x1.999999999999ap-3, X(-1.), 5);                       \
    NEGATIVE(__drcp, 0x1.9999999999999p-3, 0x1.999999999999ap-3, X(-5.));                          \
    BETWEEN(__dsqrt, 0x1.6a09e667f3bccp0, 0x1.6a09e667f3bcdp0, X(2.));                             \
    CHECK(__float2int_rn(X(2.5f)) == 2 && rint(X(3.5)) == 4 && nearbyintf(X(-0.5f)) == 0);         \
    CHECK(__float2int_rz(X(1e20f)) == 0x7fffffff && __float2uint_rn(X(-3.f)) == 0);                \
    CHECK(__float2int_rn(X(__builtin_nanf(""))) == 0);                                             \
    CHECK(__saturatef(X(-2.f)) == 0 && __saturatef(X(7.f)) == 1);                                  \
    CHECK(copysignf(X(2.f), -0.f) == -2 && copysign(X(-2.), 1) == 2);                              \
    CHECK(__fadd_rn(__fmul_rn(X(0x1.000002p0f), 0x1.fffffcp-1f), -1) == 0) /* Never fused. */

int main(void) {
    CHECK_ALL(CONSTANT);
    CHECK_ALL(OPAQUE);
    return 0;
}
