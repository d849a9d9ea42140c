// A word that inline PTX updates in place stays whole, though other code uses its parts.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel accumulate %t.ptx 's32[5]' 3 | FileCheck %s --check-prefix=VALUES

// CHECK-NOT: .local
// CHECK: // first
// CHECK-NOT: {{shl|shr|prmt|and|or}}.
// CHECK: // second
// CHECK-NOT: {{shl|shr|prmt|and|or}}.
// CHECK: bra
// VALUES: : 7 -1 40 -13 -3272
__global__ void accumulate(int *out, int trips) {
    union {
        short halves[4];
        signed char bytes[8];
        unsigned words[2];
    } sums;
    sums.halves[0] = 1;
    sums.halves[1] = -trips - 1;
    sums.halves[2] = trips;
    sums.bytes[6] = 53;
    sums.bytes[7] = -10;
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++) {
        asm volatile("add.u32 %0, %0, 0x10002; // first" : "+r"(sums.words[0]));
        asm volatile("sub.u32 %0, %0, 0xff0000; // second" : "+r"(sums.words[1]));
    }
    sums.bytes[4] += 37;
    out[0] = sums.halves[0];
    out[1] = sums.halves[1];
    out[2] = sums.halves[2];
    out[3] = (int)sums.bytes[7];
    out[4] = sums.halves[3];
}
