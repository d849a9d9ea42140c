// A memcpy or memset uses wide accesses where its address is proved or tested to be aligned.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx

// CHECK-LABEL: .entry proved(
// CHECK-NOT: {{\.u8|bra}}
// CHECK: ld.shared.v4
// CHECK-NOT: {{\.u8|bra}}
// CHECK: ret;
__global__ void proved(uint4 *out) {
    extern __shared__ char pool[];
    uint4 value;
    memcpy(&value, pool + threadIdx.x * 16, 16);
    *out = value;
}

// CHECK-LABEL: .entry promised(
// CHECK-NOT: {{\.u8|bra}}
// CHECK: st.global.v
// CHECK-NOT: {{\.u8|bra}}
// CHECK: ret;
__global__ void promised(char *out) {
    memset(__builtin_assume_aligned(out, 16), 0, 32);
}

// CHECK-LABEL: .entry tested(
// CHECK: bra
// CHECK-DAG: ld.global.u8
// CHECK-DAG: ld.global.{{[uf]}}32
// CHECK-DAG: ret;
__global__ void tested(float *out, const unsigned *in) {
    float value;
    memcpy(&value, in + threadIdx.x, 4);
    out[threadIdx.x] = value;
}

// CHECK-LABEL: .entry tested_before_the_loop(
// CHECK: bra
// CHECK: ld.global.v
// CHECK: st.global.v
// CHECK: ret;
__global__ void tested_before_the_loop(char *out, const char *in) {
    memcpy(out + threadIdx.x * 1024, in + threadIdx.x * 1024, 1024);
}

// A warp's threads would disagree on this test.
// CHECK-LABEL: .entry untested(
// CHECK-NOT: bra
// CHECK-COUNT-4: ld.global.u8
__global__ void untested(unsigned *out, const char *in) {
    unsigned value;
    memcpy(&value, (const unsigned *)(in + threadIdx.x), 4);
    out[threadIdx.x] = value;
}
