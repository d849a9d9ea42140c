// Small powers become multiplications, but only under fast math.
// RUN: nvopencc -use_fast_math %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel small %t.ptx 'f32[6]=-3,-2,4,2,16,16' | FileCheck %s --check-prefix=RESULT
// RUN: nvopencc %s -o - | FileCheck %s --check-prefix=EXACT

// CHECK-LABEL: .entry small(
// CHECK-NOT: lg2
// CHECK: ret;
// RESULT: 9 -32 0.0625 65536 4 0.25
__global__ void small(float *x) {
    x[0] = powf(x[0], 2);
    x[1] = powf(x[1], 5);
    x[2] = powf(x[2], -2);
    x[3] = __powf(x[3], 16);
    x[4] = powf(x[4], 0.5f);
    x[5] = powf(x[5], -0.5f);
}

// CHECK-LABEL: .entry fraction(
// CHECK: lg2
__global__ void fraction(float *x) {
    *x = powf(*x, 2.2f);
}

// EXACT-LABEL: .entry asked_for(
// EXACT: lg2
__global__ void asked_for(float *x) {
    *x = __powf(*x, 3);
}
