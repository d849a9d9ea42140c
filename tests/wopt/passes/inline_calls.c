// RUN: nvopencc --passes=promote,rotate,simplify,unroll_fully,simplify,promote,simplify,inline_calls %s | FileCheck %s
// This pass reads the callee's WHIRL, which a dump does not hold. So the input is C.

static int triple(int x) {
    return x * 3;
}

static __attribute__((noinline)) int negate(int x) {
    return -x;
}

// CHECK-LABEL: .function two_pointers(
// CHECK-NOT: call
// CHECK: mul{{.*}}, 3
// CHECK: call resolved negate
__global__ void two_pointers(int *out) {
    int (*steps[])(int) = {triple, negate};
    for (int step = 0; step < 2; step++)
        *out = steps[step](*out);
}
