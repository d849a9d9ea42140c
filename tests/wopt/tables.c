// Local tables become static data if every fill leaves the same constants.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim --kernel filled_twice --block 4 %t.ptx 's32[4]' | FileCheck %s --check-prefix=TWICE
// RUN: ptxsim --kernel walked --block 4 %t.ptx 's32[4]' | FileCheck %s --check-prefix=WALKED
// RUN: ptxsim --kernel chosen --block 4 %t.ptx 's32[4]' | FileCheck %s --check-prefix=CHOSEN
// RUN: ptxsim --kernel changed --block 4 %t.ptx 's32[4]' | FileCheck %s --check-prefix=CHANGED

static inline int digit(int index) {
    const int digits[] = {3, 1, 4, 1, 5, 9, 2, 6};
    return digits[index];
}

// CHECK-LABEL: .entry filled_twice(
// CHECK-NOT: .local
// TWICE: 35 19 42 16
__global__ void filled_twice(int *out) {
    out[threadIdx.x] = digit(threadIdx.x) * 10 + digit(threadIdx.x + 4);
}

// CHECK-LABEL: .entry walked(
// CHECK-NOT: .local
// WALKED: 0 2 5 10
__global__ void walked(int *out) {
    int primes[] = {2, 3, 5, 7, 11, 13};
    for (int *prime = primes; prime < primes + threadIdx.x; prime++)
        out[threadIdx.x] += *prime;
}

// CHECK-LABEL: .entry chosen(
// CHECK-NOT: .local
// CHOSEN: 0 3 4 7
__global__ void chosen(int *out) {
    int odd[] = {1, 3, 5, 7}, even[] = {0, 2, 4, 6};
    out[threadIdx.x] = (threadIdx.x & 1 ? odd : even)[threadIdx.x];
}

// CHECK-LABEL: .entry changed(
// CHECK: st.local
// CHANGED: 11 29 33 44
__global__ void changed(int *out) {
    int entries[] = {1, 2, 3, 4}, before = entries[threadIdx.x];
    entries[1] = 9;
    out[threadIdx.x] = before * 10 + entries[threadIdx.x];
}
