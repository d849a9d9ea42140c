// Loads that a warp shares are merged only if the loop's other loads are too.
// RUN: nvopencc -arch=sm_90 %s -o - | FileCheck %s

// CHECK-LABEL: .entry by_rows(
// CHECK-COUNT-2: ld.global.v4
__global__ void by_rows(float *y, const float *a, const float *x, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[(int)threadIdx.x * n + i] * x[i];
    y[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry by_columns(
// CHECK-NOT: .v4
__global__ void by_columns(float *y, const float *a, const float *x, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i * n + (int)threadIdx.x] * x[i];
    y[threadIdx.x] = sum;
}
