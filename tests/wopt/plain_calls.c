// What a call or an atomic elsewhere in a kernel does not spoil, and what it must.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx && FileCheck %s < %t.ptx

static __shared__ float seed[256];
__constant__ float *tallies[8], *spares[8];
__device__ float *published;

static __device__ __noinline__ void refill(void) {
    seed[threadIdx.x] = seed[threadIdx.x] * 3 + 1;
}

static __device__ __noinline__ void publish(void) {
    published = seed;
}

static __device__ __noinline__ void wait_for_others(void) {
    __threadfence();
}

// CHECK-LABEL: .entry plain_call(
// CHECK: ld.global.nc.f32
// CHECK: red.global.add.f32
__global__ void plain_call(const float *restrict in, int n) {
    refill();
    atomicAdd(tallies[n], in[n]);
}

// CHECK-LABEL: .entry leaking_call(
// CHECK: st.f32
__global__ void leaking_call(void) {
    publish();
    *published = 1;
}

// CHECK-LABEL: .entry waiting_call(
// CHECK-NOT: .nc
// CHECK: ret;
__global__ void waiting_call(const float *restrict in, float *out) {
    wait_for_others();
    *out = *in;
}

// CHECK-LABEL: .entry exchange(
// CHECK: ld.global.nc.u32
__global__ void exchange(const int *restrict in, int *seen) {
    atomicCAS(seen, 0, *in);
}

// A loaded pointer may lead to constant memory here, but not one that is written through.
// CHECK-LABEL: .entry chosen_table(
// CHECK: st.global.f32
__global__ void chosen_table(int n, float ***chosen) {
    *chosen = n & 1 ? tallies : spares;
    *published = 1;
}

// ptxas merges a warp's increments only for the unsigned form.
// CHECK-LABEL: .entry count(
// CHECK: red.shared.add.u32
__global__ void count(int n) {
    atomicAdd((int *)seed + n, 1);
}
