// An atomic whose result is unused becomes `red` only if no fence can follow it: a fence makes an
// `atom` acquire, but not a `red`.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx && FileCheck %s < %t.ptx

// CHECK-LABEL: .entry next(
// CHECK: atom.global.add
__global__ void next(int *flag, const int *data, int *out) {
    atomicAdd(flag, 1);
    __threadfence();
    *out = *data;
}

// CHECK-LABEL: .entry in_an_arm(
// CHECK: atom.global.or
__global__ void in_an_arm(int *flag, int *data) {
    atomicOr(flag, 1);
    if (threadIdx.x)
        __threadfence_block();
    data[0] = data[1];
}

// CHECK-LABEL: .entry on_the_next_trip(
// CHECK: atom.global.add
__global__ void on_the_next_trip(int *flag, int *data, int count) {
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        __threadfence();
        atomicAdd(flag, data[i]);
    }
}

// CHECK-LABEL: .entry written_as_asm(
// CHECK: atom.global.add
__global__ void written_as_asm(int *flag, int *data) {
    atomicAdd(flag, 1);
    asm("fence.acq_rel.gpu;");
    data[0] = data[1];
}

// RUN: FileCheck %s --check-prefix=CALLEE < %t.ptx
// CALLEE-NOT: red{{.*}}max
// CALLEE: atom{{.*}}max
// CALLEE-NOT: red{{.*}}max
__noinline__ void arrive(int *flag) {
    atomicMax(flag, 1);
}
__noinline__ void fence(void) {
    __threadfence();
}

// CHECK-LABEL: .entry in_a_callee(
// CHECK: atom.global.add
__global__ void in_a_callee(int *flag, int *data) {
    arrive(flag);
    atomicAdd(flag, 1);
    fence();
    data[0] = data[1];
}

// CHECK-LABEL: .entry after_the_fence(
// CHECK: red.global.add
__global__ void after_the_fence(int *flag, int *data) {
    *data = 1;
    __threadfence();
    atomicAdd(flag, 1);
}
