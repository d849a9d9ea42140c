// Asm that is not volatile still keeps its place if its text touches memory or the carry flag.
// RUN: nvopencc -O0 %s -o %t.ptx && ptxsim %t.ptx
// RUN: nvopencc -O1 %s -o %t.ptx && ptxsim %t.ptx
// RUN: nvopencc %s -o %t.ptx && ptxsim %t.ptx && FileCheck %s < %t.ptx
uint4 cell;
volatile unsigned one = 1, most = ~0u;
__noinline__ unsigned load_between_stores(uint4 *p) {
    unsigned v;
    p->x = 11;
    asm("ld.u32 %0, [%1];" : "=r"(v) : "l"(p));
    p->y = 22;
    return v;
}
__noinline__ unsigned atomic_between_loads(uint4 *p) {
    unsigned v, z = p->z;
    asm("atom.add.u32 %0, [%1+12], 1;" : "=r"(v) : "l"(p));
    return z + p->w + v;
}
__noinline__ unsigned unused_atomic(uint4 *p) {
    unsigned v;
    asm("atom.add.u32 %0, [%1+8], 1;" : "=r"(v) : "l"(p));
    return p->z;
}
__noinline__ unsigned carry(unsigned a, unsigned b) {
    unsigned sum, c;
    asm("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    asm("addc.u32 %0, 0, 0;" : "=r"(c));
    return c;
}
__noinline__ unsigned store_with_result(uint4 *p) {
    unsigned v, x = p->x;
    asm("{ st.u32 [%1+4], 5; mov.u32 %0, 0; }" : "=r"(v) : "l"(p));
    return x + p->y;
}

// Plain arithmetic is no obstacle, even if "cp." is part of its name.
// CHECK-LABEL: .entry arithmetic(
// CHECK: ld.global.v2.f32
// CHECK-NOT: sqrt
// CHECK: ret;
__global__ void arithmetic(float2 *p, float *out) {
    float first, unused;
    asm("rcp.approx.f32 %0, %1;" : "=f"(first) : "f"(p->x));
    asm("sqrt.approx.f32 %0, %1;" : "=f"(unused) : "f"(first));
    *out = first + p->y;
}

int main(void) {
    unsigned a = load_between_stores(&cell), b = atomic_between_loads(&cell);
    unsigned c = unused_atomic(&cell), d = carry(most, one), e = store_with_result(&cell);
    if (a != 11 || b != 1 || c != 1 || d != 1 || e != 16)
        return printf("wrong: %u %u %u %u %u\n", a, b, c, d, e), 1;
    return 0;
}
