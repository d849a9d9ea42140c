// The declarations that the language itself needs. gfec holds this text, with no preprocessing,
// and reads it as part of the prelude.

extern const struct uint3 threadIdx, blockIdx;
extern const struct dim3 blockDim, gridDim;
extern const int warpSize;

typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
typedef int wchar_t;

// GNU C's bit operations. Those on long hold for both of its sizes.
static int __builtin_popcount(unsigned x) {
    return __popc(x);
}
static int __builtin_popcountl(unsigned long x) {
    return sizeof x == 4 ? __popc(x) : __popcll(x);
}
static int __builtin_popcountll(unsigned long long x) {
    return __popcll(x);
}
static int __builtin_parity(unsigned x) {
    return __popc(x) & 1;
}
static int __builtin_parityl(unsigned long x) {
    return __builtin_popcountl(x) & 1;
}
static int __builtin_parityll(unsigned long long x) {
    return __popcll(x) & 1;
}
static int __builtin_clz(unsigned x) {
    return __clz(x);
}
static int __builtin_clzl(unsigned long x) {
    return sizeof x == 4 ? __clz(x) : __clzll(x);
}
static int __builtin_clzll(unsigned long long x) {
    return __clzll(x);
}
static int __builtin_ctz(unsigned x) {
    return __clz(__brev(x));
}
static int __builtin_ctzll(unsigned long long x) {
    return __clzll(__brevll(x));
}
static int __builtin_ctzl(unsigned long x) {
    return sizeof x == 4 ? __builtin_ctz(x) : __builtin_ctzll(x);
}
static int __builtin_ffs(int x) {
    return __ffs(x);
}
static int __builtin_ffsl(long x) {
    return sizeof x == 4 ? __ffs(x) : __ffsll(x);
}
static int __builtin_ffsll(long long x) {
    return __ffsll(x);
}
static int __builtin_clrsb(int x) {
    return __clz(x ^ x >> 31) - 1;
}
static int __builtin_clrsbll(long long x) {
    return __clzll(x ^ x >> 63) - 1;
}
static int __builtin_clrsbl(long x) {
    return sizeof x == 4 ? __builtin_clrsb(x) : __builtin_clrsbll(x);
}
static unsigned short __builtin_bswap16(unsigned short x) {
    return x << 8 | x >> 8;
}
static unsigned __builtin_bswap32(unsigned x) {
    return __byte_perm(x, 0, 0x0123);
}
static unsigned long long __builtin_bswap64(unsigned long long x) {
    return (unsigned long long)__builtin_bswap32(x) << 32 | __builtin_bswap32(x >> 32);
}
static void __builtin_trap(void) {
    __trap();
}

// nvcc's copies and fills. Those of constant size become aggregate stores.
void *__gen_nvvm_memcpy(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned1(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned1(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned2(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned2(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned4(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned4(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned8(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned8(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned16(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned16(void *, int, unsigned long) __asm__("memset");

// Complex products and quotients, by Smith's method, which keeps the intermediates in range.
static _Complex float __attribute__((overloadable))
__complex_product(_Complex float a, _Complex float b) {
    return __builtin_complex(__real__ a * __real__ b - __imag__ a * __imag__ b,
                             __real__ a * __imag__ b + __imag__ a * __real__ b);
}

static _Complex double __attribute__((overloadable))
__complex_product(_Complex double a, _Complex double b) {
    return __builtin_complex(__real__ a * __real__ b - __imag__ a * __imag__ b,
                             __real__ a * __imag__ b + __imag__ a * __real__ b);
}

static _Complex double __complex_quotient(_Complex double a, _Complex double b) {
    if (fabs(__real__ b) < fabs(__imag__ b)) { // Multiply both by -i.
        a = __builtin_complex(__imag__ a, -__real__ a);
        b = __builtin_complex(__imag__ b, -__real__ b);
    }
    double ratio = __imag__ b == 0 ? __imag__ b : __imag__ b / __real__ b;
    double divisor = __real__ b + __imag__ b * ratio;
    return __builtin_complex((__real__ a + __imag__ a * ratio) / divisor,
                             (__imag__ a - __real__ a * ratio) / divisor);
}

// 128-bit integers, whose halves are the members `low` and `high`.
static __uint128_t __uint128_of(unsigned long long high, unsigned long long low) {
    __uint128_t result;
    result.low = low;
    result.high = high;
    return result;
}

static __uint128_t __uint128_sum(__uint128_t a, __uint128_t b) {
    unsigned long long low = a.low + b.low;
    return __uint128_of(a.high + b.high + (low < a.low), low);
}

static __uint128_t __uint128_difference(__uint128_t a, __uint128_t b) {
    return __uint128_of(a.high - b.high - (a.low < b.low), a.low - b.low);
}

static __uint128_t __uint128_product(__uint128_t a, __uint128_t b) {
    return __uint128_of(__umul64hi(a.low, b.low) + a.low * b.high + a.high * b.low, a.low * b.low);
}

static __uint128_t __uint128_shift_left(__uint128_t a, unsigned count) {
    return count < 64 ? __uint128_of(a.high << count | a.low >> 1 >> (63 - count), a.low << count)
                      : __uint128_of(a.low << (count - 64), 0);
}

static __uint128_t __uint128_shift_right(__uint128_t a, unsigned count) {
    return count < 64 ? __uint128_of(a.high >> count, a.low >> count | a.high << 1 << (63 - count))
                      : __uint128_of(0, a.high >> (count - 64));
}

static __int128 __int128_shift_right(__int128 a, unsigned count) {
    long long high = a.high;
    return count < 64 ? __uint128_of(high >> count, a.low >> count | a.high << 1 << (63 - count))
                      : __uint128_of(high >> 63, high >> (count - 64));
}

// Long division in base 2^32 of a dividend whose high half is less than the divisor.
static unsigned long long __uint128_narrow_quotient(__uint128_t dividend,
                                                    unsigned long long divisor) {
    int shift = __clzll(divisor);
    dividend <<= shift;
    divisor <<= shift;
    unsigned long long quotient = 0, rest = dividend.high;
    for (int place = 32; place >= 0; place -= 32) {
        __uint128_t part = (__uint128_t)rest << 32 | (unsigned)(dividend.low >> place);
        unsigned long long digit = rest / (divisor >> 32); // At most 3 too large.
        for (part -= (__uint128_t)digit * divisor; part.high; part += divisor)
            digit--;
        rest = part.low;
        quotient = quotient << 32 | digit;
    }
    return quotient;
}

static __uint128_t __uint128_quotient(__uint128_t a, __uint128_t b) {
    // A wide divisor's top 64 bits give a quotient that is right or one too large.
    int shift = 64 - __clzll(b.high);
    unsigned long long divisor = (b >> shift).low, high = 0;
    __uint128_t dividend = a >> shift;
    if (!divisor)
        return -1;
    if (dividend.high >= divisor) {
        high = dividend.high / divisor;
        dividend.high -= high * divisor;
    }
    unsigned long long low = __uint128_narrow_quotient(dividend, divisor);
    if (shift && low && a - (low - 1) * b < b)
        low--;
    return __uint128_of(high, low);
}

static __uint128_t __uint128_remainder(__uint128_t a, __uint128_t b) {
    return a - a / b * b;
}

static __uint128_t __int128_magnitude(__int128 a) {
    return a < 0 ? -a : a;
}

static __int128 __int128_quotient(__int128 a, __int128 b) {
    __uint128_t quotient = __int128_magnitude(a) / __int128_magnitude(b);
    return (a ^ b) < 0 ? -quotient : quotient;
}

static __int128 __int128_remainder(__int128 a, __int128 b) {
    return a - a / b * b;
}

// The top 64 bits, the lowest set if any below are, so that they round as the whole would.
static unsigned long long __uint128_top(__uint128_t a, int *shift) {
    *shift = 64 - __clzll(a.high);
    __uint128_t top = a >> *shift;
    return top.low | (top << *shift != a);
}

static double __uint128_to_double(__uint128_t a) {
    int shift;
    double top = __uint128_top(a, &shift);
    return top * __longlong_as_double((1023LL + shift) << 52);
}

static float __uint128_to_float(__uint128_t a) {
    int shift;
    float top = __uint128_top(a, &shift);
    return top * __int_as_float((127 + shift) << 23);
}

static double __int128_to_double(__int128 a) {
    double magnitude = __int128_magnitude(a);
    return a < 0 ? -magnitude : magnitude;
}

static float __int128_to_float(__int128 a) {
    float magnitude = __int128_magnitude(a);
    return a < 0 ? -magnitude : magnitude;
}

static __uint128_t __uint128_from_double(double a) {
    unsigned long long high = a * 0x1p-64;
    return __uint128_of(high, a - high * 0x1p64);
}

static __int128 __int128_from_double(double a) {
    __uint128_t magnitude = fabs(a);
    return a < 0 ? -magnitude : magnitude;
}
