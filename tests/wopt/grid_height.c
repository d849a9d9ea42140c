// A loop that steps by the grid's height seldom goes round, so it is not unrolled.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx --remarks=unroll_partly 2>&1 | FileCheck %s

__global__ void copy_rows(float *restrict out, const float *restrict in, int rows) {
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} loop unrolled
    for (int row = blockIdx.x; row < rows; row += gridDim.x)
        out[row] = in[row];
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} loop not unrolled
    for (int row = blockIdx.y; row < rows; row += gridDim.y)
        out[rows + row] = in[row];
}
