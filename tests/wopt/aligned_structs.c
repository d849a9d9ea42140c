// The arrays and members of an aligned struct are accessed as vectors, with no restrict.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel overlapping %t.ptx 's32[16]' | FileCheck %s --check-prefix=RESULT
// RUN: ptxsim --kernel masked %t.ptx 'u8[16]=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16' | FileCheck %s --check-prefix=MASKED

typedef struct __align__(16) {
    int lanes[4];
}
Words;
typedef struct __align__(8) {
    unsigned char lanes[8];
}
Bytes;

static inline int *lane(Words *words, int index) {
    return &words->lanes[index];
}

static inline void add_to(int *sum, const int *term) {
    *sum += *term;
}

// CHECK-LABEL: .entry lane_by_lane(
// CHECK: ld.global.v4
// CHECK: st.global.v4
__global__ void lane_by_lane(Words *out, Words *in) {
    for (int index = 0; index < 4; index++)
        *lane(out, index) = in->lanes[index] * 3;
}

// CHECK-LABEL: .entry by_reference(
// CHECK-COUNT-2: ld.global.v4
// CHECK: st.global.v4
__global__ void by_reference(int4 *sum, const int4 *term) {
    add_to(&sum->x, &term->x);
    add_to(&sum->y, &term->y);
    add_to(&sum->z, &term->z);
    add_to(&sum->w, &term->w);
}

// The two are one object, and each lane reads the one that was just written.
// RESULT: 1 2 3 4 0
__global__ void overlapping(Words *out) {
    const Words *in = out + blockIdx.x;
    for (int index = 0; index < 4; index++)
        out->lanes[index] = in->lanes[(index + 3) % 4] + 1;
}

// CHECK-LABEL: .entry masked(
// CHECK-NOT: {{prmt|bfe}}
// CHECK: ret;
// MASKED: 8 9 10 11 12 13 14 31 1 2 3 4 5 6 7 0
__global__ void masked(Bytes *blocks) {
    for (int index = 0; index < 8; index++)
        blocks[0].lanes[index] ^= blocks[1].lanes[index];
    for (int index = 0; index < 8; index++)
        blocks[0].lanes[index] |= index;
    for (int index = 0; index < 8; index++)
        blocks[1].lanes[index] &= index + 1;
}

typedef struct __align__(16) {
    unsigned short lanes[8];
}
Halves;

// ptxas pairs these additions only if it sees the words unpacked.
// RUN: ptxsim --kernel halves %t.ptx 'u16[8]=15360,16384' | FileCheck %s --check-prefix=HALVES
// CHECK-LABEL: .entry halves(
// CHECK-COUNT-4: mov.b32 {%rh
// CHECK-NOT: shr
// HALVES: 16384 17408 16384 17408 16384 17408 16384 17408
__global__ void halves(Halves *data) {
    for (int index = 0; index < 8; index++)
        asm("add.f16 %0, %0, %0;" : "+h"(data->lanes[index]));
}
