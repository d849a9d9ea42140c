// The declarations that the language itself needs. gfec holds this text, with no preprocessing,
// and reads it as part of the prelude.

extern const struct uint3 threadIdx, blockIdx;
extern const struct dim3 blockDim, gridDim;
extern const int warpSize;

typedef char *__builtin_va_list;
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
void *__gen_nvvm_memcpy_aligned2(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned2(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned4(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned4(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned8(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned8(void *, int, unsigned long) __asm__("memset");
void *__gen_nvvm_memcpy_aligned16(void *, const void *, unsigned long) __asm__("memcpy");
void *__gen_nvvm_memset_aligned16(void *, int, unsigned long) __asm__("memset");
