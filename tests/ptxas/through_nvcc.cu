// `nvcc-open --ptxas-open` builds a program with our machine code in it, and never runs ptxas.
// REQUIRES: nvcc, nvdisasm
// RUN: nvcc-open --ptxas-open -arch=sm_90 -cudart shared -Xptxas -v %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD
// RUN: grep -q ptxas-open %t
// RUN: ptxsim --sass %t | FileCheck %s
// BUILD: untried on hardware
// BUILD: Compiling entry function '_Z5countv' for 'sm_90'
// CHECK: 496 from 32 lanes
// CHECK-NEXT: 496

// RUN: NVCC_APPEND_FLAGS=--ptxas-open not nvcc-open -arch=sm_75 -cubin %s -o %t.cubin 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: ptxas-open: error: cannot write code for 'sm_75'
#include <stdio.h>

__device__ int total;

__global__ void count() {
    atomicAdd(&total, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        printf("%d from %d lanes\n", total, blockDim.x);
}

int main() {
    count<<<1, 32>>>();
    int copy = 0;
    cudaMemcpyFromSymbol(&copy, total, sizeof copy);
    cudaDeviceSynchronize();
    printf("%d\n", copy);
}
