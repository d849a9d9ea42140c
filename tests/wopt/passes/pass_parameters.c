// RUN: nvopencc --passes=promote,simplify,pass_parameters %s | FileCheck %s
// This pass reads the callees' WHIRL, which a dump does not hold. So the input is C.

typedef struct {
    int entries[8];
} Table;

static __attribute__((noinline)) int look_up(const Table *table, int index) {
    return table->entries[index];
}

static __attribute__((noinline)) int clear(Table *table, int index) {
    return table->entries[index] = 0;
}

// CHECK-LABEL: .function two_tables(
// CHECK: read: [32] {align 4, grid_constant
// CHECK-NEXT: written: [32] {align 4, at
__global__ void two_tables(Table read, Table written, int *out) {
    *out = look_up(&read, *out) + clear(&written, *out);
}
