// The sine and cosine of one angle share its reduction, and keep their bits.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: nvopencc -WOPT:twin_branches=off %s -o %t.apart.ptx
// RUN: ptxsim %t.apart.ptx > %t.expected
// RUN: ptxsim %t.ptx | diff - %t.expected

#include <stdio.h>

// The constant is 2/pi.
// CHECK-LABEL: .entry floats(
// CHECK: 0f3F22F983
// CHECK-NOT: 0f3F22F983
// CHECK: ret;
__global__ void floats(float *x) {
    float angle = x[0];
    x[1] = cosf(angle * 2);
    if (x[2] > 0)
        x[2] = sinf(angle * 2);
}

// CHECK-LABEL: .entry doubles(
// CHECK: call
// CHECK-NOT: call
// CHECK: ret;
__global__ void doubles(double *x) {
    *x = sin(*x) * cos(*x);
}

// The store may change the angle.
// CHECK-LABEL: .entry two_angles(
// CHECK-COUNT-2: 0f3F22F983
__global__ void two_angles(float *out, const float *angle) {
    out[0] = sinf(*angle);
    out[1] = cosf(*angle);
}

// The arms look alike, but the first one changes what the second reads.
static __attribute__((noinline)) int alike(int *counter, int test) {
    int first = test ? ++*counter : 0;
    return first * 10 + (test ? ++*counter : 0);
}

// This is how lowered C++ returns a class from a `const` function.
static __attribute__((noinline, const)) void make(int *result, int number) {
    *result = number;
}

int main(void) {
    int made = 0;
    make(&made, 5);
    for (double angle = 1e-3; fabs(angle) < 1e38; angle *= -1.73) {
        float single = angle;
        printf("%a %a %a %a %a\n", sinf(single), cosf(single), tanf(single), sin(angle),
               cos(angle));
    }
    return alike(&(int){0}, 1) != 12 || made != 5;
}
