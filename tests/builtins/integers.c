// RUN: %S/Inputs/run %s %t
// The integer and bit functions agree with plain C on random words.

#include "Inputs/check.h"

typedef unsigned long long Wide;

static void check_bits(Wide x) {
    int ones = 0, low_ones = 0, first = 0, length = 0, low_length = 0;
    Wide reversed = 0, swapped = 0;
    for (int bit = 0; bit < 64; bit++) {
        int is_set = x >> bit & 1;
        ones += is_set;
        low_ones += is_set && bit < 32;
        first = first ? first : is_set * (bit + 1);
        length = is_set ? bit + 1 : length;
        low_length = bit < 32 ? length : low_length;
        reversed = reversed << 1 | is_set;
        swapped |= (Wide)is_set << (bit ^ 56);
    }
    CHECK(__popcll(x) == ones && __popc(x) == low_ones);
    CHECK(__ffsll(x) == first && __ffs(x) == (first > 32 ? 0 : first));
    CHECK(__clzll(x) == 64 - length && __clz(x) == 32 - low_length);
    CHECK(__brevll(x) == reversed && __brev(x) == reversed >> 32);
    CHECK(__nv_bswap64(x) == swapped && __nv_bswap32(x) == swapped >> 32);
    CHECK(__nv_bswap16(x) == swapped >> 48);
    double number = __hiloint2double(x >> 32, x);
    CHECK((Wide)__double_as_longlong(number) == x);
    CHECK(__double2hiint(number) == (int)(x >> 32) && __double2loint(number) == (int)x);
}

static void check_arithmetic(unsigned a, unsigned b, unsigned c) {
    long long x = (int)a, y = (int)b;
    CHECK(__hadd(a, b) == (x + y) >> 1 && __rhadd(a, b) == (x + y + 1) >> 1);
    CHECK(__uhadd(a, b) == ((Wide)a + b) / 2 && __urhadd(a, b) == ((Wide)a + b + 1) / 2);
    CHECK(__mulhi(a, b) == x * y >> 32 && __umulhi(a, b) == (Wide)a * b >> 32);
    CHECK(__umul64hi((Wide)a << 32, (Wide)b << 32) == (Wide)a * b);
    CHECK(__mul64hi((Wide)a << 32, (Wide)b << 32) == x * y);
    CHECK(__umul24(a, b) == (a & 0xffffff) * (b & 0xffffff));
    CHECK(__mul24(a, b) == (int)((long long)((int)(a << 8) >> 8) * ((int)(b << 8) >> 8)));
    CHECK(__sad(a, b, c) == (unsigned)(llabs(x - y) + c));
    CHECK(__usad(a, b, c) == (a > b ? a - b : b - a) + c);
    CHECK(labs(x) == (x < 0 ? -x : x));
}

static void check_overloads(unsigned a, unsigned b) {
    int x = a, y = b;
    CHECK(min(x, y) == (x < y ? x : y) && max(a, b) == (a > b ? a : b));
    CHECK(min(x, b) == (a < b ? a : b) && max(a, y) == (a > b ? a : b));
    CHECK(min((long long)x, (long long)b) == (x < (long long)b ? x : (long long)b));
    CHECK(max(0.5f, 0.25) == 0.5 && sizeof max(0.5f, 0.25) == 8 && sizeof min(1.f, 2.f) == 4);
    CHECK(abs(-0.5f) == 0.5f && abs(-1ll << 40) == 1ll << 40 && abs((short)-3) == 3);
    CHECK(min((short)x, (char)y) == ((short)x < (char)y ? (short)x : (char)y));
}

static void check_packed(unsigned a, unsigned b, unsigned c) {
    Wide pair = (Wide)b << 32 | a;
    unsigned permuted = 0, dot = c, signed_dot = c, count = c & 63, clamped = min(count, 32u);
    for (int byte = 0; byte < 4; byte++) {
        permuted |= (pair >> (c >> 4 * byte & 7) * 8 & 0xff) << 8 * byte;
        dot += (a >> 8 * byte & 0xff) * (b >> 8 * byte & 0xff);
        signed_dot += (signed char)(a >> 8 * byte) * (signed char)(b >> 8 * byte);
    }
    CHECK(__byte_perm(a, b, c) == permuted);
    CHECK(__dp4a(a, b, c) == dot && __dp4a((int)a, (int)b, (int)c) == (int)signed_dot);
    CHECK(__dp4a(*(uchar4 *)&a, *(uchar4 *)&b, c) == dot);
    CHECK(__dp2a_lo(a, b, c) == c + (a & 0xffff) * (b & 0xff) + (a >> 16) * (b >> 8 & 0xff));
    CHECK(__dp2a_hi(a, b, c) == c + (a & 0xffff) * (b >> 16 & 0xff) + (a >> 16) * (b >> 24));
    CHECK(__funnelshift_l(a, b, count) == pair << count % 32 >> 32);
    CHECK(__funnelshift_r(a, b, count) == (unsigned)(pair >> count % 32));
    CHECK(__funnelshift_lc(a, b, count) == pair << clamped >> 32);
    CHECK(__funnelshift_rc(a, b, count) == (unsigned)(pair >> clamped));
}

int main(void) {
    check_bits(OPAQUE(0ull));
    CHECK(__fns(OPAQUE(0xaau), 2, 2) == 5);
    for (int round = 0; round < 300; round++) {
        unsigned a = random_word(), b = random_word(), c = random_word();
        check_bits(((Wide)a << 32 | b) << (c & 32) >> (c & 31));
        check_arithmetic(a, b, c);
        check_overloads(a, b);
        check_packed(a, b, c);
    }
    return 0;
}
