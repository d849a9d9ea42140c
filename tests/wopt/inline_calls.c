// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel resolved %t.ptx 'u32[2]=5,0' | FileCheck %s --check-prefix=RESULT

// The inliner's options hold for these calls too, even if only the inliner is given them.
// RUN: nvopencc -INLINE:never=wrap %s -o - | FileCheck %s --check-prefix=NEVER
// RUN: nvopencc -Wi,-INLINE:never=wrap %s -o - | FileCheck %s --check-prefix=NEVER
// RUN: nvopencc -INLINE:none -INLINE:must=widen %s -o - | FileCheck %s --check-prefix=NEVER
// NEVER-LABEL: .entry resolved(
// NEVER-NOT: call{{.*}}widen
// NEVER: call{{.*}}wrap
// RUN: nvopencc -INLINE:edge=99 %s -o - | FileCheck %s --check-prefix=UNLISTED
// UNLISTED-LABEL: .entry resolved(
// UNLISTED: call{{.*}}widen
// RUN: nvopencc -INLINE:must=negate %s -o - | FileCheck %s --check-prefix=MUST
// MUST-LABEL: .entry kept_apart(
// MUST-NOT: call
// MUST: ret;

struct span {
    signed char low;
    double high;
};

struct shape {
    const struct methods *methods;
    int size;
};

struct methods {
    struct span (*bounds)(const struct shape *, struct span);
    signed char (*wrapped)(short);
    int (*separate)(int);
};

static struct span widen(const struct shape *shape, struct span span) {
    if (shape->size < 0)
        return span;
    return (struct span){span.low - shape->size, span.high + shape->size};
}

static signed char wrap(short value) {
    return value * 50;
}

static __noinline__ int negate(int value) {
    return -value;
}

static const struct methods methods = {widen, wrap, negate};

// CHECK-LABEL: .entry resolved(
// CHECK-NOT: {{\.local|call}}
// CHECK: ret;
// RESULT: 41 94
__global__ void resolved(int *data) {
    struct shape shape = {&methods, data[0]};
    struct span span = shape.methods->bounds(&shape, (struct span){1, 40});
    data[1] = 100 + shape.methods->wrapped(data[0]);
    data[0] = span.low + span.high;
}

// CHECK-LABEL: .entry kept_apart(
// CHECK: call{{.*}}negate
__global__ void kept_apart(int *data) {
    struct shape shape = {&methods};
    *data = shape.methods->separate(*data);
}

// An object that points into itself is gone once its loads are.
// CHECK-LABEL: .entry self_pointing(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void self_pointing(int *data) {
    struct {
        int items[2], *end;
    } stack;
    stack.end = stack.items;
    *stack.end++ = data[0];
    *stack.end++ = data[1];
    *data = stack.end[-1] * stack.items[0];
}
