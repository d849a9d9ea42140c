// What the common functions compile to.
// RUN: nvopencc %s -o - | FileCheck %s

// Most GPUs run double arithmetic at a fraction of float's speed.
// CHECK-LABEL: .entry stays_in_float
// CHECK-NOT: {{\.f64|call}}
__global__ void stays_in_float(float *p) {
    float x = p[1];
    p[0] = expf(x) + logf(x) + powf(x, p[2]) + sinf(x) + cosf(x) + tanf(x) + tanhf(x) + erff(x) +
           erfcf(x) + erfinvf(x) + atanf(x) + asinf(x) + cbrtf(x) + lgammaf(x) + tgammaf(x);
}

// CHECK-LABEL: .entry square
// CHECK-NOT: fma
// CHECK: mul.rn.f64
// CHECK-NOT: fma
__global__ void square(double *p) {
    p[0] = pow(p[1], 2);
}

// CHECK-LABEL: .entry square_by_int
// CHECK-NOT: fma
// CHECK: mul.rn.f64
// CHECK-NOT: fma
__global__ void square_by_int(double *p) {
    p[0] = powi(p[1], 2);
}
