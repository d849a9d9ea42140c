// -OPT:unroll_times_max is the most copies of a loop's body, whether more or fewer than usual.
// RUN: nvopencc %s -o %t.ptx --remarks=unroll_partly 2>&1 | FileCheck %s -DTIMES=4
// RUN: for times in 3 8; do \
// RUN:     nvopencc %s -o %t.ptx --remarks=unroll_partly -OPT:unroll_times_max=$times 2>&1 | \
// RUN:         FileCheck %s -DTIMES=$times && \
// RUN:     ptxsim --kernel sum %t.ptx 'u32[14]=13,1,2,3,4,5,6,7,8,9,10,11,12,13' | \
// RUN:         FileCheck %s --check-prefix=SUM || exit; done
// CHECK: loop unrolled [[TIMES]] times
// SUM: 91 1 2

// Merged loads are no reason for more: these four trips take one vector.
// RUN: nvopencc %s -o - -OPT:unroll_times_max=4 | FileCheck %s --check-prefix=MERGED
// MERGED-LABEL: .entry sum_row(
// MERGED: ld.global.v4
// MERGED-NOT: ld.global.v4

__global__ void sum(unsigned *data) {
    unsigned total = 0;
    for (int i = 1; i <= (int)data[0]; i++)
        total += data[i];
    data[0] = total;
}

__global__ void sum_row(float *out, const float *rows, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += rows[threadIdx.x * n + i];
    out[threadIdx.x] = total;
}
