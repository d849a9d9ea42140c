// Integer and bit functions that take a few instructions. In C, they fold.

long labs(long x) {
    return sizeof x == sizeof(int) ? __ptx_abs_s32(x) : llabs(x);
}

// The sum is twice the bits in common plus the bits that differ, so no average overflows.
int __hadd(int a, int b) {
    return (a & b) + ((a ^ b) >> 1);
}

int __rhadd(int a, int b) {
    return (a | b) - ((a ^ b) >> 1);
}

unsigned __uhadd(unsigned a, unsigned b) {
    return (a & b) + ((a ^ b) >> 1);
}

unsigned __urhadd(unsigned a, unsigned b) {
    return (a | b) - ((a ^ b) >> 1);
}

// x & -x is the lowest set bit alone.
int __ffs(int x) {
    return 32 - __clz(x & -(unsigned)x);
}

int __ffsll(long long x) {
    return 64 - __clzll(x & -(unsigned long long)x);
}

// CUDA ignores the top bit of each selector, which in PTX would copy the byte's sign.
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    return __ptx_prmt(low, high, selector & 0x7777);
}

unsigned short __nv_bswap16_impl(unsigned short x) {
    return __ptx_prmt(x, 0, 0x4401);
}

unsigned __nv_bswap32_impl(unsigned x) {
    return __ptx_prmt(x, 0, 0x0123);
}

unsigned long long __nv_bswap64_impl(unsigned long long x) {
    return (unsigned long long)__nv_bswap32_impl(x) << 32 | __nv_bswap32_impl(x >> 32);
}

int __double2hiint(double x) {
    return (unsigned long long)__double_as_longlong(x) >> 32;
}

int __double2loint(double x) {
    return __double_as_longlong(x);
}

double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)(unsigned)high << 32 | (unsigned)low);
}
