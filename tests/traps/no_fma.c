// Without fma the PTX must name each rounding, or ptxas fuses the two operations itself.
// RUN: nvopencc -CG:fmad=0 %s -o - | FileCheck %s --implicit-check-not=fma.
// CHECK: mul.rn.f32
// CHECK: add.rn.f32
__global__ void product_and_sum(float *out, float a, float b, float c) {
    *out = a * b + c;
}
