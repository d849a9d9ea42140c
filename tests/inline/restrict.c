// A kernel takes on its callee's restrict only where the call is as good as the whole kernel.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: nvopencc -arch=sm_90 -INLINE:infer_restrict=off %s -o - | not grep '\.nc'

static void copy(int *restrict to, const int *restrict from) {
    *to = *from;
}

static void copy_next(int *to, const int *from) {
    const int *next = from + 1;
    copy(to, next);
}

// CHECK-LABEL: .entry wrapper(
// CHECK: ld.global.nc
__global__ void wrapper(int *to, const int *from, int n) {
    if (threadIdx.x < n)
        copy_next(to + threadIdx.x, &from[threadIdx.x]);
}

// In each of these, `to` and `from` may be the same array.

// CHECK-LABEL: .entry stores_first(
// CHECK-NOT: .nc
__global__ void stores_first(int *to, const int *from, int *other) {
    *other = 1;
    copy_next(to, from);
}

// CHECK-LABEL: .entry loops(
// CHECK-NOT: .nc
__global__ void loops(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++)
        copy(to + i + 1, from + i);
}

// CHECK-LABEL: .entry jumps_back(
// CHECK-NOT: .nc
__global__ void jumps_back(int *to, const int *from, int n) {
again:
    copy(to + n - 1, from + n);
    if (--n)
        goto again;
}

// CHECK-LABEL: .entry calls_twice(
// CHECK-NOT: .nc
__global__ void calls_twice(int *to, const int *from, int *other, const int *source) {
    copy(other, source);
    copy(to, from);
}

static void copy_both(int *restrict to, const int *restrict from, int *plain, const int *also) {
    *plain = *from;
    to[0] = *also;
}

// `plain` and `also` may be one pointer, and the second is based on `from`.
// CHECK-LABEL: .entry passes_twice(
// CHECK-NOT: .nc
__global__ void passes_twice(int *to, const int *from, int *plain) {
    copy_both(to, from, plain, from + 1);
}
