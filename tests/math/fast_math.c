// -use_fast_math turns the functions that the programming guide lists into their intrinsics.
// RUN: nvopencc -use_fast_math %s -o - | FileCheck %s --implicit-check-not=fma

// CHECK-LABEL: .entry exponentials
// CHECK-COUNT-2: ex2.approx.ftz.f32
__global__ void exponentials(float *p) {
    p[0] = expf(p[0]);
    p[1] = exp10f(p[1]);
}

// CHECK-LABEL: .entry logarithms
// CHECK-COUNT-3: lg2.approx.ftz.f32
__global__ void logarithms(float *p) {
    p[0] = logf(p[0]);
    p[1] = log2f(p[1]);
    p[2] = log10f(p[2]);
}

// CHECK-LABEL: .entry power
// CHECK: lg2.approx.ftz.f32
// CHECK: ex2.approx.ftz.f32
__global__ void power(float *p) {
    p[0] = powf(p[0], p[1]);
}

// CHECK-LABEL: .entry angles
// CHECK-COUNT-6: {{sin|cos}}.approx.ftz.f32
// CHECK: tanh.approx.f32
__global__ void angles(float *p) {
    p[0] = sinf(p[0]);
    p[1] = cosf(p[1]);
    p[2] = tanf(p[2]);
    sincosf(p[3], &p[3], &p[4]);
    p[5] = tanhf(p[5]);
}
