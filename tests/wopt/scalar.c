// RUN: nvopencc %s -o - | FileCheck %s

// The example of the gpucc paper: three row pointers, and constant offsets.
// CHECK-LABEL: .entry three_by_three(
// CHECK: ld.global.f32 {{.*}}, {{\[}}[[FIRST:%rd[0-9]+]]]
// CHECK: ld.global.f32 {{.*}}, {{\[}}[[FIRST]]+4]
// CHECK: ld.global.f32 {{.*}}, {{\[}}[[FIRST]]+8]
// CHECK: add.s64 [[SECOND:%rd[0-9]+]], {{.*}}[[FIRST]]
// CHECK: ld.global.f32 {{.*}}, {{\[}}[[SECOND]]+8]
// CHECK: add.s64 [[THIRD:%rd[0-9]+]], {{.*}}[[SECOND]]
// CHECK: ld.global.f32 {{.*}}, {{\[}}[[THIRD]]+8]
__global__ void three_by_three(float *out, const float *a, long b, long c, long n) {
    float sum = 0;
    for (long x = 0; x < 3; x++)
        for (long y = 0; y < 3; y++)
            sum += a[(c + y) + (b + x) * n];
    *out = sum;
}

// CHECK-LABEL: .entry index_may_wrap(
// CHECK-NOT: +4]
// CHECK: ret;
__global__ void index_may_wrap(float *data, unsigned i) {
    data[i] = data[i + 1];
}

// CHECK-LABEL: .entry by_constant(
// CHECK-NOT: {{div|rem}}
// CHECK: ret;
__global__ void by_constant(int *out, int x, unsigned long y) {
    *out = x / 7 + x % 16 + y / 1000;
}

// CHECK-LABEL: .entry wide_division(
// CHECK-DAG: div.u32
// CHECK-DAG: div.s64
// CHECK-NOT: rem.
// CHECK: ret;
__global__ void wide_division(long *out, long a, long b) {
    out[0] = a % b;
    out[1] = a / b;
}

// CHECK-LABEL: .entry thread_ids_have_ranges(
// CHECK-NOT: {{setp|shr.s32|and.b32}}
// CHECK: ret;
__global__ void thread_ids_have_ranges(int *out) {
    int id = threadIdx.x;
    if (id >= 0 && id < 1024)
        *out = (id & 0xffff) / 4;
}

// CHECK-LABEL: .entry short_branch(
// CHECK-NOT: bra
// CHECK: ret;
__global__ void short_branch(int *out, int a, int b) {
    if (a > 0 && b > 0)
        a += b;
    else
        a ^= 5;
    *out = a;
}

// CHECK-LABEL: .entry common_to_both_arms(
// CHECK: sqrt
// CHECK-NOT: sqrt
// CHECK: ret;
__global__ void common_to_both_arms(float *a, float *b, float x) {
    if (threadIdx.x)
        *a = sqrtf(x);
    else
        b[1] = b[2] = sqrtf(x);
}

// CHECK-LABEL: .entry sunk(
// CHECK: bra
// CHECK: div.rn.f32
__global__ void sunk(float *out, float a, float b) {
    float quotient = a / b;
    if (threadIdx.x == 0)
        *out = quotient;
}

// CHECK-LABEL: .entry shuffle_is_not_sunk(
// CHECK: shfl.sync
// CHECK: st.global
// CHECK-NOT: shfl.sync
// CHECK: ret;
__global__ void shuffle_is_not_sunk(int *out) {
    int value = __shfl_sync(~0u, threadIdx.x, 7);
    if (threadIdx.x == 0)
        *out = value;
}

static int contains(const int *pair, int wanted) {
    if (pair[0] == wanted)
        return 1;
    if (pair[1] == wanted)
        return 1;
    return pair[2] > 0 ? 0 : pair[3];
}

// CHECK-LABEL: .entry threaded(
// CHECK-NOT: mov.b32 {{.*}}, 1;
// CHECK: ret;
__global__ void threaded(int *out, const int *pair, int wanted) {
    if (contains(pair, wanted))
        *out = wanted;
}

// CHECK-LABEL: .entry narrow_sum(
// CHECK-NOT: {{cvt.s32.s16|bfe}}
// CHECK: ret;
__global__ void narrow_sum(short *out, const int *in, int count) {
    short sum = 0;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        sum += in[i];
    *out = sum;
}

// CHECK-LABEL: .entry shared_bound(
// CHECK: max.s32
// CHECK-COUNT-3: setp.{{gt|le}}.u32
__global__ void shared_bound(int *out, int i, int count) {
    for (int k = 1; k <= 3; k++)
        if (i + 32 * k < count)
            out[i + 32 * k] = k;
}

// CHECK-LABEL: .entry doubling_modulus(
// CHECK-NOT: rem.
// CHECK: ret;
__global__ void doubling_modulus(int *out) {
    for (unsigned step = 1; step < blockDim.x; step *= 2)
        if (threadIdx.x % (2 * step) == 0)
            out[threadIdx.x] += out[threadIdx.x + step];
}
