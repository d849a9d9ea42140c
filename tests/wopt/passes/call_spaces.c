// RUN: nvopencc --passes=promote,simplify,call_spaces %s | FileCheck %s
// This pass works from caller to callee, and a dump stands alone. So the input is C.

// CHECK-LABEL: .function copy(
// CHECK-NOT: known argument %parm_to
// CHECK: known argument %parm_from+0 shared
static __attribute__((noinline)) void copy(int *to, const int *from) {
    *to = *from;
}

// Every call passes shared memory as `from`, but `to` varies.
__global__ void two_calls(int *out) {
    __shared__ int tile[2];
    copy(&tile[1], &tile[0]);
    copy(out, &tile[1]);
}
