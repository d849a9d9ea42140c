// REQUIRES: nvcc
// RUN: nvcc-open -cudart shared -Xopencc -O0 %s -o %t && ptxsim %t > %t.expected
// RUN: nvcc-open -cudart shared %s -o %t && ptxsim %t | diff - %t.expected
// RUN: FileCheck %s < %t.expected
// Struct parameters that are read in place give what their copies give.

#include "../wopt/parameters.c"

#include <cstdio>

// CHECK: 6 2 8 2 10 18 4 12 16 13
int main() {
    enum { THREADS = 10 };
    int *out;
    cudaMallocManaged(&out, THREADS * sizeof(int));
    for (auto kernel : {written, copied, bytes, passed, callee_writes, callee_keeps, many_writes}) {
        cudaMemset(out, 0, THREADS * sizeof(int));
        kernel<<<1, THREADS>>>(out, Settings{{3, 1, 4, 1, 5, 9, 2, 6}, 50, 7});
        if (cudaDeviceSynchronize())
            return 1;
        for (int thread = 0; thread < THREADS; thread++)
            printf("%d%c", out[thread], thread + 1 < THREADS ? ' ' : '\n');
    }
}
