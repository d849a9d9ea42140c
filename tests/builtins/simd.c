// RUN: %S/Inputs/run %s %t
// Each SIMD function agrees with its definition, worked out one lane at a time.

#include "Inputs/check.h"

static int lane_of(unsigned word, int lane, int bits, int is_signed) {
    int value = word >> lane * bits & ((1 << bits) - 1);
    return is_signed && value >> (bits - 1) ? value - (1 << bits) : value;
}

static int saturate(int value, int bits, int is_signed) {
    int least = is_signed ? -(1 << (bits - 1)) : 0;
    return max(least, min(value, least + (1 << bits) - 1));
}

#define EXPECT(call, lanes, is_signed, step, result)                                               \
    do {                                                                                           \
        unsigned wanted = 0;                                                                       \
        for (int lane = 0, bits = 32 / lanes; lane < lanes; lane++) {                              \
            int x = lane_of(a, lane, bits, is_signed), y = lane_of(b, lane, bits, is_signed);      \
            wanted += (unsigned)((result) & ((1 << bits) - 1)) << lane * bits * step;              \
        }                                                                                          \
        CHECK(call == wanted);                                                                     \
    } while (0)
#define BOTH(name, arguments, ...)                                                                 \
    EXPECT(__v##name##2 arguments, 2, __VA_ARGS__);                                                \
    EXPECT(__v##name##4 arguments, 4, __VA_ARGS__)
#define UNARY(name, result) BOTH(name, (a), 1, 1, result)
#define BINARY(name, is_signed, result) BOTH(name, (a, b), is_signed, 1, result)
#define SIGNS(name, result)                                                                        \
    BINARY(name##s, 1, result);                                                                    \
    BINARY(name##u, 0, result)
#define ORDER(name, test)                                                                          \
    SIGNS(set##name, test);                                                                        \
    SIGNS(cmp##name, -(test))

static void check_arithmetic(unsigned a, unsigned b) {
    UNARY(abs, abs(x));
    UNARY(absss, saturate(abs(x), bits, 1));
    UNARY(neg, -x);
    UNARY(negss, saturate(-x, bits, 1));
    BINARY(add, 0, x + y);
    BINARY(sub, 0, x - y);
    BINARY(addss, 1, saturate(x + y, bits, 1));
    BINARY(addus, 0, saturate(x + y, bits, 0));
    BINARY(subss, 1, saturate(x - y, bits, 1));
    BINARY(subus, 0, saturate(x - y, bits, 0));
    BINARY(haddu, 0, (x + y) >> 1);
    SIGNS(avg, (x + y + (x + y >= 0)) >> 1);
    SIGNS(absdiff, abs(x - y));
    BOTH(sads, (a, b), 1, 0, abs(x - y));
    BOTH(sadu, (a, b), 0, 0, abs(x - y));
}

static void check_comparisons(unsigned a, unsigned b) {
    SIGNS(min, min(x, y));
    SIGNS(max, max(x, y));
    BINARY(seteq, 0, x == y);
    BINARY(setne, 0, x != y);
    BINARY(cmpeq, 0, -(x == y));
    BINARY(cmpne, 0, -(x != y));
    ORDER(lt, x < y);
    ORDER(le, x <= y);
    ORDER(gt, x > y);
    ORDER(ge, x >= y);
}

int main(void) {
    for (int round = 0; round < 150; round++) {
        unsigned a = random_word(), b = random_word();
        check_arithmetic(a, b);
        check_comparisons(a, b);
    }
    return 0;
}
