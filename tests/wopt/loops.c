// RUN: nvopencc %s -o %t.ptx --remarks 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx
// RUN: nvopencc -WOPT:unroll_any_step=off %s -o - | FileCheck %s --check-prefix=ROLLED

// CHECK-LABEL: .entry halving(
// CHECK-NOT: bra
// CHECK-COUNT-5: shfl.sync
// CHECK: ret;
__global__ void halving(float *data) {
    float sum = data[threadIdx.x];
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}unrolled fully: 5 trips
    for (int distance = 16; distance; distance >>= 1)
        sum += __shfl_down_sync(~0u, sum, distance);
    data[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry bounded_by_thread_id(
// CHECK-COUNT-2: st.global
// CHECK-NOT: st.global
// CHECK: ret;
__global__ void bounded_by_thread_id(int *out) {
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}unrolled fully: at most 2 trips
    for (int i = threadIdx.x; i < 2000; i += 1024)
        out[i] = i;
}

// CHECK-LABEL: .entry run_time_count(
// CHECK-COUNT-4: st.global
// CHECK: nounroll
// CHECK: st.global
__global__ void run_time_count(int *out, int count) {
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}unrolled 4 times
    for (int i = 0; i < count; i++)
        out[i] = i;
}

// CHECK-LABEL: .entry barrier_stays_single(
// CHECK: bar.sync
// CHECK-NOT: bar.sync
// CHECK: ret;
__global__ void barrier_stays_single(int *out, int count) {
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}not unrolled: its barrier
    for (int i = 0; i < count; i++) {
        out[threadIdx.x] += i;
        __syncthreads();
    }
}

// CHECK-LABEL: .entry invariant(
// CHECK: div.rn.f32
// CHECK: nounroll
// CHECK-NOT: div.rn.f32
// CHECK: ret;
__global__ void invariant(float *out, float a, float b, int count) {
#pragma unroll 1
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}not unrolled: #pragma
    for (int i = 0; i < count; i++)
        out[i] *= a / b;
}

// CHECK-LABEL: .entry conditional_load_stays(
// CHECK: nounroll
// CHECK: ld.global.nc
__global__ void conditional_load_stays(int *restrict out, const int *restrict maybe, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (out[i])
            out[i] = *maybe;
}

// CHECK-LABEL: .entry column_walk(
// CHECK: nounroll
// CHECK-NOT: {{mul|mad}}.lo
// CHECK: ret;
__global__ void column_walk(float *matrix, int rows, int width, int column) {
#pragma unroll 1
    for (int row = 0; row < rows; row++)
        matrix[row * width + column] = 0;
}

// CHECK-LABEL: .entry no_effect(
// CHECK-NOT: bra
// CHECK: ret;
__global__ void no_effect(const int *in, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += in[i];
}

// CHECK-LABEL: .entry twin_counters(
// CHECK: nounroll
// CHECK: add.s32
// CHECK-NOT: add.s32
// CHECK: ret;
__global__ void twin_counters(volatile int *out, int count) {
#pragma unroll 1
    for (int i = 0, j = 0; i < count; i++, j++)
        *out = j;
}

// CHECK-LABEL: .entry test_is_replaced(
// CHECK: nounroll
// CHECK: st.shared
// CHECK: add.s32
// CHECK-NOT: add.s32
// CHECK: ret;
__global__ void test_is_replaced(int count, int column) {
    extern __shared__ int tile[];
#pragma unroll 1
    for (int row = 0; row < count; row++)
        tile[row * 33 + column] = 0;
}

// An array that each trip fills only in part is not carried to the next trip.
// RUN: nvopencc %s -o %t.ptx -trannotate -tfpartly_filled -ft,- | FileCheck %s --check-prefix=FRESH
// FRESH: f32 = phi {{.*}}undefined
// FRESH-NOT: f32 = phi
__global__ void partly_filled(float *data, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        float items[2];
        if (data[i] > 0)
            items[1] = data[i + 1];
        __syncthreads();
        if (data[i] > 1)
            data[i] = items[1];
    }
}

// CHECK-LABEL: .entry pragma_has_a_limit(
// CHECK: bra
__global__ void pragma_has_a_limit(volatile int *out) {
#pragma unroll
    for (int i = 0; i < 20000; i++)
        *out = i;
}

// CHECK-LABEL: .entry block_stride(
// CHECK-NOT: div
// CHECK-COUNT-5: ld.global
// ROLLED-LABEL: .entry block_stride(
// ROLLED: ld.global
// ROLLED-NOT: ld.global
// ROLLED: ret;
__global__ void block_stride(float *out, const float *in, int count) {
    float sum = 0;
    // REMARK-DAG: loops.c:[[@LINE+1]]{{.*}}unrolled 4 times
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        sum += in[i];
    out[threadIdx.x] = sum;
}
