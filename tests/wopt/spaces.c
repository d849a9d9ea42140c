// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx && FileCheck %s --check-prefix=CALLEE < %t.ptx

// CHECK-LABEL: .entry through_a_loop(
// CHECK-NOT: cvta
// CHECK: ld.shared
// CHECK-NOT: {{cvta|ld.f32}}
// CHECK: ret;
__global__ void through_a_loop(float *out, int count) {
    __shared__ float even[64], odd[64];
    float *first = count & 1 ? odd : even, sum = 0;
    for (float *p = first; p != first + count; p++)
        sum += *p;
    *out = sum;
}

// CHECK-LABEL: .entry through_an_integer(
// CHECK-NOT: cvta
// CHECK: st.shared
__global__ void through_an_integer(int offset) {
    extern __shared__ char pool[];
    *(float *)(((unsigned long)(pool + offset) + 127) & ~127ul) = 1;
}

// RUN: ptxsim --kernel swizzled --block 4 %t.ptx 's32[4]' | FileCheck %s --check-prefix=SWIZZLED
// CHECK-LABEL: .entry swizzled(
// CHECK: st.shared
// CHECK: ld.shared
// SWIZZLED: 1 0 3 2
__global__ void swizzled(int *out) {
    __shared__ int pool[16];
    unsigned long start = ((unsigned long)(pool + blockIdx.x) | 15) + 1;
    *(int *)(start ^ threadIdx.x * 4) = threadIdx.x ^ 1;
    __syncthreads();
    out[threadIdx.x] = ((int *)start)[threadIdx.x];
}

// CHECK-LABEL: .entry from_a_table(
// CHECK: ld.global.u64
// CHECK: st.global.f32
__global__ void from_a_table(float **table) {
    *table[threadIdx.x] = 1;
}

// CHECK-LABEL: .entry table_may_hold_shared(
// CHECK: st.f32
__global__ void table_may_hold_shared(float **table) {
    __shared__ float own;
    table[0] = &own;
    *table[threadIdx.x] = 1;
}

// CHECK-LABEL: .entry mixed(
// CHECK: st.f32
__global__ void mixed(float *global) {
    __shared__ float own;
    *(threadIdx.x ? global : &own) = 1;
}

// A shared address of 0 is not null, so the test stays generic.
// CHECK-LABEL: .entry may_be_null(
// CHECK: setp.{{eq|ne}}.s64
__global__ void may_be_null(int *out, int count) {
    __shared__ int own[32];
    int *last = 0;
    for (int i = 0; i < count; i++)
        if (out[i])
            last = own + i;
    *out = last != 0;
}

// CALLEE-DAG: st.shared.f32 {{.*}}0f40400000
static __noinline__ void always_shared(float *p) {
    p[threadIdx.x] = 3;
}

// CALLEE-DAG: st.f32 {{.*}}0f40000000
static __noinline__ void either(float *p) {
    p[threadIdx.x] = 2;
}

__global__ void calls(float *global) {
    __shared__ float own[64];
    always_shared(own);
    always_shared(own + 32);
    either(own);
    either(global);
}

// Testing a pointer's alignment lets it go nowhere.
// CHECK-LABEL: .entry tested(
// CHECK: ld.global.nc
__global__ void tested(int *restrict out, const int *restrict in) {
    if ((unsigned long)in % 16 == 0)
        *out = *in;
}
