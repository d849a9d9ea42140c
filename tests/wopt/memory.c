// RUN: nvopencc %s -o - | FileCheck %s

// CHECK-LABEL: .entry forwarded(
// CHECK-NOT: ld.global
// CHECK: ret;
__global__ void forwarded(int *data, int value) {
    __shared__ int other[32];
    data[0] = value;
    other[value] = 1;
    data[1] = 2;
    data[2] = data[0];
}

// CHECK-LABEL: .entry may_alias(
// CHECK: ld.global
// CHECK: st.global
// CHECK: ld.global
__global__ void may_alias(int *a, float *b) {
    *b = *a;
    a[1] = *a;
}

// CHECK-LABEL: .entry barrier_orders_restrict(
// CHECK: ld.global.u32
// CHECK: bar.sync
// CHECK: ld.global.u32
__global__ void barrier_orders_restrict(int *restrict data) {
    int before = data[0];
    data[threadIdx.x + 1] = 1;
    __syncthreads();
    data[99] = data[0] - before;
}

// CHECK-LABEL: .entry partly_redundant(
// CHECK-COUNT-2: ld.global
// CHECK-NOT: ld.global
// CHECK: ret;
__global__ void partly_redundant(int *restrict out, int *restrict other, const int *restrict in,
                                 int which) {
    if (which)
        *out = *in;
    else
        *other = 3;
    out[1] = *in;
}

// CHECK-LABEL: .entry overwritten(
// CHECK-COUNT-1: st.global
// CHECK-NOT: st.global
// CHECK: ret;
__global__ void overwritten(int *out, int value) {
    *out = 1;
    *out = value;
}

// CHECK-LABEL: .entry seen_before_overwritten(
// CHECK: st.global
// CHECK: bar.sync
// CHECK: st.global
__global__ void seen_before_overwritten(int *out) {
    *out = 1;
    __syncthreads();
    *out = 2;
}

// CHECK-LABEL: .entry read_only(
// CHECK: ld.global.nc.f32
__global__ void read_only(float *out, const float *restrict in) {
    out[threadIdx.x] = in[threadIdx.x];
}

// CHECK-LABEL: .entry not_read_only_past_a_fence(
// CHECK-NOT: .nc
// CHECK: ret;
__global__ void not_read_only_past_a_fence(float *out, const float *restrict in) {
    __threadfence();
    out[threadIdx.x] = in[threadIdx.x];
}

// CHECK-LABEL: .entry accumulator(
// CHECK: {{^\$L[0-9]+}}:
// CHECK: ld.global.nc
// CHECK-NOT: st.global
// CHECK: bra
// CHECK: st.global
__global__ void accumulator(float *restrict sum, const float *restrict in, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++)
        *sum += in[i];
}

// CHECK-LABEL: .entry no_store_is_invented(
// CHECK: nounroll
// CHECK: st.global
// CHECK: bra
__global__ void no_store_is_invented(float *restrict last, const float *restrict in, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (in[i] > 0)
            *last = in[i];
}
