// What the versioning passes make of a kernel, and where they must leave it. The programs in
// tests/wins run such kernels on arguments that pass and fail their guards.
// RUN: nvopencc %s -o %t.ptx --remarks 2>%t.remarks
// RUN: FileCheck %s < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: nvopencc %s -o %t.ptx --remarks=passed -WOPT:version_overlap=off:version_alignment=off \
// RUN:   -WOPT:version_wrap=off:invariant_division=off 2>&1 | not grep version_
// RUN: nvopencc %s -o %t.ptx --remarks -WOPT:version_size=0 2>&1 | not grep 'a test '

// CHECK-LABEL: .entry accumulate(
// CHECK-NOT: st.global
// CHECK-COUNT-4: fma
__global__ void accumulate(float *sums, const float *a, const float *b, int stride, int count) {
    for (int k = 0; k < count; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}overlap keeps this store's location
        sums[threadIdx.x] += a[k * stride] * b[k * stride];
}

// CHECK-LABEL: .entry invariant_load(
__global__ void invariant_load(float *out, const float *factor, int count) {
    for (int k = count - 1; k >= 0; k--)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}overlap keeps this load's location
        out[k * 32 + threadIdx.x] *= *factor;
}

// Nothing bounds where the gather reads.
// CHECK-LABEL: .entry gather(
// CHECK: ld.global.f32
// CHECK-COUNT-4: st.global
__global__ void gather(float *sums, const float *a, const int *places, int count) {
    for (int k = 0; k < count; k++)
        sums[threadIdx.x] += a[places[k * 32]];
}

// CHECK-LABEL: .entry barrier(
// CHECK: bar.sync
// CHECK-NOT: bar.sync
// CHECK: ret;
__global__ void barrier(float *sums, const float *a, unsigned count) {
    // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}not versioned: its barrier
    for (unsigned k = 0; k < count; k++) {
        sums[threadIdx.x] += a[threadIdx.x + k * 32];
        __syncthreads();
    }
}

// CHECK-LABEL: .entry batch(
// CHECK-NOT: ld.global
// CHECK: setp
// CHECK-COUNT-4: ld.global
// CHECK-COUNT-3: st.global
__global__ void batch(float *out, const float *in) {
    for (int k = 0; k < 4; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}overlap lets loads start before 3
        out[threadIdx.x + k * 32] = 2 * in[threadIdx.x + k * 32];
}

// CHECK-LABEL: .entry loaded_start(
__global__ void loaded_start(float *out, const float *in, const int *starts) {
    int start = starts[threadIdx.x];
    for (int k = 0; k < 8; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}overlap lets loads start before 7
        out[start + k] = in[k * 32] + 1;
}

// The test is made once, before the loop.
// CHECK-LABEL: .entry pointers(
// CHECK: ld.global.f32
// CHECK-NEXT: ld.global.f32
// CHECK-NEXT: ld.global.f32
// CHECK-NEXT: ld.global.f32
__global__ void pointers(float *out, const float *in, const float *end) {
    for (out += threadIdx.x, in += threadIdx.x; in < end; in += 32, out += 32)
        *out = *in;
}

// CHECK-LABEL: .entry rows(
// CHECK: ld.global.v4.f32
__global__ void rows(float *out, const float *matrix, int width) {
    float sum = 0;
    for (int k = 0; k < width; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}a test of alignment
        sum += matrix[threadIdx.x * width + k];
    out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry rolled(
// CHECK-COUNT-2: ld.global.v4.f32
// CHECK-NOT: ld.global.v4.f32
// CHECK: ret;
__global__ void rolled(float *out, const float *in, int count) {
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < count; k += 8)
        for (int j = 0; j < 8; j++)
            sum += in[k + j];
    *out = sum;
}

// CHECK-LABEL: .entry through_tile(
// CHECK: ld.global.v4.f32
// CHECK: st.shared.v4.f32
// CHECK-NOT: {{(ld|st).shared.f32}}
// CHECK: st.global.v4.f32
// CHECK-NOT: {{(ld|st).shared.f32}}
// CHECK: ret;
__global__ void through_tile(float *out, const float *in) {
    __shared__ float tile[64][8];
    for (int k = 0; k < 8; k++)
        tile[threadIdx.x][k] = in[threadIdx.x * 8 + k];
    __syncthreads();
    for (int k = 0; k < 8; k++)
        out[threadIdx.x * 8 + k] = tile[63 - threadIdx.x][k];
}

// The array may end with its eleventh element.
// CHECK-LABEL: .entry ragged(
// CHECK-DAG: ld.global.v4.f32 {{.*}}+16]
// CHECK-DAG: ld.global.v2.f32 {{.*}}+32]
// CHECK-DAG: ld.global.f32 {{.*}}+40]
// CHECK: ret;
__global__ void ragged(float *out, const float *in) {
    float sum = 0;
    for (int k = 0; k < 11; k++)
        sum += in[k];
    *out = sum;
}

// Three threads in four would fail the test.
// CHECK-LABEL: .entry stencil(
// CHECK-NOT: bra
// CHECK: ret;
__global__ void stencil(float *out, const float *in) {
    float sum = 0;
    for (int k = 0; k < 12; k++)
        sum += in[(int)threadIdx.x + k];
    out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry unsigned_index(
// CHECK: ld.global.f32 {{.*}}+384]
__global__ void unsigned_index(float *out, const float *in, unsigned first, unsigned count) {
    float sum = 0;
    for (unsigned k = 0; k < count; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}index does not wrap
        sum += in[first + k * 32];
    *out = sum;
}

// CHECK-LABEL: .entry power(
// CHECK: div.u64 {{.*}}, -1,
// CHECK-NOT: {{div|rem}}.
// CHECK: mul.hi.u64
// CHECK-NOT: {{div|rem}}.
// CHECK: ret;
__global__ void power(unsigned long *out, unsigned long modulus, int count) {
    unsigned long product = 1;
    for (int k = 0; k < count; k++)
        // REMARK-DAG: versions.c:[[@LINE+1]]:{{.*}}reciprocal that is made before the loop
        product = product * *out % modulus;
    *out = product;
}
