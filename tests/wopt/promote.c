// RUN: nvopencc %s -o - | FileCheck %s

struct pair {
    float x;
    short tag[2];
};

// CHECK-LABEL: .entry through_pointers(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void through_pointers(float *out, float x, int tag) {
    struct pair a = {x, {tag, 2}}, b, *p = &b, **q = &p;
    **q = a;
    *out = (*q)->x + b.tag[0] * b.tag[1];
}

// CHECK-LABEL: .entry punned(
// CHECK-NOT: .local
// CHECK-NOT: prmt
// CHECK: st.global.u64
__global__ void punned(long **out, long *pointer) {
    union {
        long *whole;
        unsigned char bytes[8];
    } from = {pointer}, to;
    for (int i = 0; i < 8; i++)
        to.bytes[i] = from.bytes[i];
    *out = to.whole;
}

static const int *larger(const int *a, const int *b) {
    return *a < *b ? b : a;
}

// CHECK-LABEL: .entry chosen_by_address(
// CHECK-NOT: .local
// CHECK: max.s32
// CHECK-NOT: .local
// CHECK: ret;
__global__ void chosen_by_address(int *out, int a, int b) {
    *out = *larger(larger(&a, &b), out + 1);
}

// CHECK-LABEL: .entry parameter_in_place(
// CHECK-NOT: .local
// CHECK: ld.param.f32 {{.*}}, [%r
struct table {
    float entries[64];
};
__global__ void parameter_in_place(float *out, struct table table) {
    *out = table.entries[threadIdx.x];
}

// CHECK-LABEL: .entry stays_when_indexed(
// CHECK: ld.local
__global__ void stays_when_indexed(int *data) {
    int scratch[64];
    for (int i = 0; i < data[0]; i++)
        scratch[i] = data[i];
    data[0] = scratch[data[1]];
}

// CHECK-LABEL: .entry stays_when_volatile(
// CHECK: st.local
// CHECK: ld.local
__global__ void stays_when_volatile(int *out) {
    volatile int kept = 1;
    *out = kept;
}

// CHECK-LABEL: .entry constant_table(
// CHECK-NOT: .local
// CHECK: ld.global.nc.u32
__global__ void constant_table(int *data) {
    int digits[12] = {3, 1, 4, 1, 5, 9, 2, 6};
    *data = digits[*data];
}

// CHECK-LABEL: .entry table_written_later(
// CHECK: ld.local
__global__ void table_written_later(int *data) {
    int digits[12] = {3, 1, 4, 1, 5, 9, 2, 6};
    data[0] = digits[data[0]];
    digits[1] = 7;
    data[1] = digits[data[1]];
}

// CHECK-LABEL: .entry chosen_parameter(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void chosen_parameter(float *out, struct table a, struct table b) {
    *out = (blockIdx.y ? &a : &b)->entries[blockIdx.x];
}
