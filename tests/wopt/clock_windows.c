// Work stays between the two readings of a clock that the source has it between.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx && FileCheck %s < %t.ptx

// RUN: for name in cycles short_cycles nanoseconds called; do \
// RUN:     FileCheck %s --check-prefix=WINDOW -DNAME=$name < %t.ptx || exit 1; done
// WINDOW: .entry [[NAME]](
// WINDOW: ld.global
// WINDOW: {{%clock|%globaltimer|call.uni}}
// WINDOW-NOT: {{%clock|%globaltimer|call.uni|ret;}}
// WINDOW: fma
// WINDOW-NEXT: fma
// WINDOW-NEXT: fma
#define TIMED(name, now)                                                                           \
    __global__ void name(float *data, long long *elapsed) {                                        \
        float v = data[0];                                                                         \
        long long start = now();                                                                   \
        v = v * v + 1;                                                                             \
        v = v * v + 1;                                                                             \
        v = v * v + 1;                                                                             \
        *elapsed = now() - start;                                                                  \
        if (threadIdx.x == 0)                                                                      \
            data[0] = v;                                                                           \
    }

static long long global_timer(void) {
    long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

static unsigned short_clock(void) {
    unsigned time;
    asm("mov.u32 %0, %%clock;" : "=r"(time));
    return time;
}

__noinline__ long long called_clock(void) {
    return clock64();
}

TIMED(cycles, clock64)
TIMED(short_cycles, short_clock)
TIMED(nanoseconds, global_timer)
TIMED(called, called_clock)

// CHECK-LABEL: .entry invariant(
// CHECK: %clock64
// CHECK: sqrt
// CHECK: %clock64
__global__ void invariant(float *out, long long *elapsed, float x, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        long long start = clock64();
        float root = sqrtf(x);
        elapsed[i] = clock64() - start;
        out[i] = root;
    }
}

// CHECK-LABEL: .entry in_both_arms(
// CHECK-NOT: sqrt
// CHECK: %clock64
// CHECK: sqrt
// CHECK: sqrt
__global__ void in_both_arms(float *out, long long *elapsed, float x) {
    if (threadIdx.x) {
        long long start = clock64();
        out[0] = sqrtf(x);
        elapsed[0] = clock64() - start;
    } else {
        elapsed[1] = clock64();
        out[1] = sqrtf(x) + 1;
        elapsed[2] = clock64();
    }
}

// CHECK-LABEL: .entry not_fused(
// CHECK: %clock64
// CHECK: mul{{.*}}f32
// CHECK: %clock64
// CHECK: add{{.*}}f32
__global__ void not_fused(float *out, long long *elapsed, float x, float y) {
    long long start = clock64();
    float product = x * y;
    *elapsed = clock64() - start;
    *out = product + 1;
}

// The address is not part of what is timed.
// CHECK-LABEL: .entry latency(
// CHECK: %clock64
// CHECK-NEXT: ld.global
// CHECK-NEXT: %clock64
__global__ void latency(int *data, long long *elapsed, int index) {
    int *address = data + index;
    long long start = clock64();
    int value = *address;
    *elapsed = clock64() - start;
    data[0] = value;
}

// CHECK-LABEL: .entry no_dot_product(
// CHECK: %clock64
// CHECK-COUNT-4: {{mul|mad}}.
// CHECK: %clock64
// CHECK-NOT: dp4a
#define PRODUCT(shift) (a >> shift & 255) * (b >> shift & 255)
__global__ void no_dot_product(unsigned *out, long long *elapsed, unsigned a, unsigned b) {
    long long start = clock64();
    unsigned low = PRODUCT(0) + PRODUCT(8), high = PRODUCT(16) + PRODUCT(24);
    *elapsed = clock64() - start;
    *out = low + high;
}

// CHECK-LABEL: .entry whole_dot_product(
// CHECK: %clock64
// CHECK: dp4a
// CHECK: %clock64
__global__ void whole_dot_product(unsigned *out, long long *elapsed, unsigned a, unsigned b) {
    long long start = clock64();
    unsigned sum = PRODUCT(0) + PRODUCT(8) + PRODUCT(16) + PRODUCT(24);
    *elapsed = clock64() - start;
    *out = sum;
}

// CHECK-LABEL: .entry no_permute(
// CHECK: %clock64
// CHECK: shl
// CHECK: %clock64
// CHECK-NOT: prmt
__global__ void no_permute(unsigned *out, long long *elapsed, unsigned a, unsigned b) {
    long long start = clock64();
    unsigned high = a << 24, low = b >> 8 & 0xffff;
    *elapsed = clock64() - start;
    *out = high | low;
}
