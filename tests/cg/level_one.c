// At -O1, CG's passes work without WOPT. At -O0 they do not run, and variables stay in memory.
// RUN: nvopencc -O1 %s -o - | FileCheck %s
// RUN: nvopencc -O2 -PHASE:c %s -o - | FileCheck %s
// RUN: nvopencc -O0 %s -o - | FileCheck %s --check-prefix=PLAIN \
// RUN:     --implicit-check-not=fma --implicit-check-not=mad --implicit-check-not=.v4

// CHECK-LABEL: .entry saxpy
// CHECK-NOT: .local
// CHECK: mad.lo.s32
// CHECK: mul.wide.s32
// CHECK: fma.rn.f32
// PLAIN-LABEL: .entry saxpy
// PLAIN: .local .align 4 .b8 $i_
__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

typedef struct __attribute__((aligned(16))) {
    float x, y, z, w;
} Quad;

// CHECK-LABEL: .entry aligned
// CHECK: ld.v4.f32
__global__ void aligned(const Quad *in, float *out) {
    *out = in->x + in->y + in->z + in->w;
}

// CHECK-LABEL: .entry unaligned
// CHECK-NOT: ld.v
__global__ void unaligned(const float *in, float *out) {
    *out = in[0] + in[1] + in[2] + in[3];
}

// A formal that changes gets a PHI, and no copies are left of it.
// CHECK-LABEL: .entry countdown
// CHECK-NOT: .local
// CHECK: sub.s32 [[N:%r[0-9]+]], [[N]], 3;
__global__ void countdown(int n, volatile int *out) {
    while (n > 0) {
        *out = n;
        n = n - 3;
    }
}

// CHECK-LABEL: .entry addressed
// CHECK: .local .align 4 .b8 $parm_n_{{[0-9]+}}_copy[4]
__global__ void addressed(int n, int *volatile *out) {
    *out = &n;
    **out += 1;
}
