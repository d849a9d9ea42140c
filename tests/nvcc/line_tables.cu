// ptxas takes the chains of inlining, and they reach ptxsim's messages. The instances of a
// recursive template share one line, so each must be told from the one that called it.
// REQUIRES: nvcc
// RUN: nvcc-open -arch=sm_90 -lineinfo -ptx %s -o %t.ptx
// RUN: ptxas -arch=sm_90 -lineinfo --warning-as-error %t.ptx -o %t.cubin
// RUN: readelf -W -p .debug_str %t.cubin | FileCheck %s --check-prefix=NAMES
// NAMES-DAG: _Z4loadPKii
// NAMES-DAG: _Z3sumILi2EEiPKii
// RUN: nvcc-open -arch=sm_90 -G -Werror all-warnings -cubin %s -o %t.cubin
// RUN: not ptxsim --kernel kernel %t.ptx 'u32[4]=0,0,0,0' 3 2>&1 | FileCheck %s

// CHECK: line_tables.cu:[[#@LINE + 2]])
__device__ inline int load(const int *items, int index) {
    return items[index];
}

// Only the second instance reads past the end.
// CHECK-COUNT-2: inlined at {{.*}}line_tables.cu:[[#@LINE + 2]]
template <int count> __device__ inline int sum(const int *items, int index) {
    return sum<count - 1>(items, index) + load(items, index + (count == 2 ? 1 : -count));
}

template <> __device__ inline int sum<0>(const int *, int) {
    return 0;
}

// CHECK-NEXT: inlined at {{.*}}line_tables.cu:[[#@LINE + 2]]
extern "C" __global__ void kernel(int *items, int index) {
    *items = sum<3>(items, index);
}
