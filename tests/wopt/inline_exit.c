// An inline `exit` ends its path, unless a guard may skip it.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel leaves --block 4 %t.ptx 'u32[4]' | grep ': 7 5 7 5$'
// RUN: ptxsim --kernel may_leave --block 4 %t.ptx 'u32[4]' | grep ': 7 9 7 0$'

// CHECK-LABEL: .entry leaves(
// CHECK: st.global.u32 {{.*}}, 7;
__global__ void leaves(unsigned *out) {
    unsigned value = 7;
    if (threadIdx.x & 1) {
        out[threadIdx.x] = 5;
        value = 9;
        asm volatile("exit;");
    }
    out[threadIdx.x] = value;
}

__global__ void may_leave(unsigned *out) {
    unsigned value = 7;
    if (threadIdx.x & 1) {
        value = 9;
        asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 3; @p exit; }" ::"r"(threadIdx.x));
    }
    out[threadIdx.x] = value;
}
