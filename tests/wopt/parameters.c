// A kernel's struct parameter needs no local copy to be indexed, partly written or passed on.
// nvcc/parameters.cu runs these kernels, since a struct argument takes a host program.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: nvopencc -TARG:compute_61 %s -o - | not grep cvta.param

typedef struct {
    int table[8], count, scale;
} Settings;

#define APART static __device__ __attribute__((noinline))

// The last two threads index past the table, and must see what was written there.
// CHECK-LABEL: .entry written(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void written(int *out, Settings settings) {
    if (settings.count > 8)
        settings.count = 8;
    for (; settings.scale > 5; settings.scale--)
        out[threadIdx.x] += ((int *)&settings)[threadIdx.x];
}

static __device__ int changed_entry(Settings own, int index) {
    own.table[2] = -own.count;
    return own.table[index];
}

// CHECK-LABEL: .entry copied(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void copied(int *out, Settings settings) {
    out[threadIdx.x] = changed_entry(settings, threadIdx.x % 8) * settings.table[2];
}

// CHECK-LABEL: .entry bytes(
// CHECK-NOT: .local
// CHECK: ret;
__global__ void bytes(int *out, Settings settings) {
    settings.table[1] = -1000;
    out[threadIdx.x] = (int)((signed char *)&settings)[threadIdx.x];
}

APART int entry(const int *table, int index) {
    return table[index];
}

APART int scaled_entry(const Settings *settings, int index) {
    return entry(settings->table, index) * settings->scale;
}

// CHECK-LABEL: .entry passed(
// CHECK-NOT: .local
// CHECK: cvta.param
__global__ void passed(int *out, Settings settings) {
    out[threadIdx.x] = scaled_entry(&settings, threadIdx.x % 8) + settings.count;
}

APART void clear(int *table, int index) {
    int *chosen = index & 1 ? table : table + 1;
    *chosen = 0;
}

// CHECK-LABEL: .entry callee_writes(
// CHECK: .local
__global__ void callee_writes(int *out, Settings settings) {
    clear(settings.table, threadIdx.x & 1);
    out[threadIdx.x] = settings.table[0];
}

APART int *place_of(Settings *settings, int index) {
    return &settings->table[index];
}

// CHECK-LABEL: .entry callee_keeps(
// CHECK: .local
__global__ void callee_keeps(int *out, Settings settings) {
    *place_of(&settings, threadIdx.x % 8) = 0;
    out[threadIdx.x] = settings.table[3];
}

// CHECK-LABEL: .entry many_writes(
// CHECK: .local
__global__ void many_writes(int *out, Settings settings) {
    for (int index = 0; index < 6; index++)
        settings.table[index] *= settings.scale;
    out[threadIdx.x] = settings.table[threadIdx.x % 8];
}
