// Calls, jump tables, generic addresses, the driver's functions and diverged lanes, as machine
// code. It is built whole, for debugging, and with separate compilation, where functions have
// relocations.
// RUN: nvcc-open -cudart shared -arch=sm_80 %s -o %t.80
// RUN: ptxsim --sass --races %t.80 | FileCheck %s
// RUN: nvcc-open -cudart shared -arch=sm_90 -lineinfo %s -o %t.90
// RUN: ptxsim --sass --schedule 1 --uninitialized %t.90 | FileCheck %s
// RUN: nvcc-open -cudart shared -arch=sm_80 -rdc=true %s -o %t.linked
// RUN: ptxsim --sass %t.linked | FileCheck %s
// RUN: nvcc-open -cudart shared -arch=sm_90 -G %s -o %t.debug
// RUN: ptxsim --sass %t.debug | FileCheck %s
//
// RUN: ptxsim --sass --stats %t.stats %t.90
// RUN: FileCheck --check-prefix=STATS %s < %t.stats
// STATS: _Z4lockPi ATOMG.E.CAS{{[.A-Z]* [1-9]}}
//
// RUN: not ptxsim --sass %t.90 assert 2>&1 | FileCheck --check-prefix=ASSERT %s
// ASSERT: control.cu:{{[0-9]+}}: {{.*}} thread: [3,0,0] Assertion `threadIdx.x != 3` failed.
// RUN: not ptxsim --sass %t.90 bounds 2>&1 | FileCheck --check-prefix=BOUNDS %s
// BOUNDS: illegal address: write of 4 bytes at global address {{.*}} at offset 256 of an allocation
// BOUNDS: .sass:{{[0-9]+}}, 'STG.E{{.*}}' in {{.*}}control.cu:
// RUN: not ptxsim --sass %t.90 deep 2>&1 | FileCheck --check-prefix=DEEP %s
// DEEP: stack overflow: {{.*}} the thread's stack has only 1024 bytes
// RUN: not ptxsim --sass %t.90 endless 2>&1 | FileCheck --check-prefix=ENDLESS %s
// ENDLESS: deadlock
// RUN: not ptxsim --sass --races %t.90 race 2>&1 | FileCheck --check-prefix=RACE %s
// RACE: ptxsim: race:
//
// RUN: %python -B %S/Inputs/listings.py %t.90 %t.listings | FileCheck --check-prefix=EDITED %s
// EDITED: no wait: 1 ptxsim: hazard: '{{.*}}' reads {{.*}} before '{{.*}}', on line {{[0-9]+}}, has written it: no wait covers it
// EDITED: no stall: 1 ptxsim: hazard: {{.*}} cycles, and the stall counts give
// EDITED: no read scoreboard: 1 ptxsim: hazard: '{{.*}}' writes {{.*}} has read it: no wait covers it
// EDITED: unknown modifier: 125 ptxsim: error: cannot run '{{.*}}EXIT.NEW': the instruction, or one of its modifiers, is unknown
// EDITED: unknown operand: 125 ptxsim: error: cannot run '{{.*}}SR_NEW': its operands are of an unknown form
// EDITED: cut short: 125 ptxsim: error: {{.*}} has no code for the section
//
// RUN: env NVDISASM=%t.none not ptxsim --sass %t.90 2>&1 | FileCheck --check-prefix=NO-TOOL %s
// NO-TOOL: Machine code needs NVIDIA's nvdisasm
#include <cassert>
#include <cstdio>
#include <cstring>

__device__ int counter = 5, *pointer = &counter;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int managed;

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ int increment(const int *p) {
    return *p + 1;
}

__device__ __noinline__ int triple(const int *p) {
    return *p * 3;
}

__device__ int (*functions[2])(const int *) = {increment, triple};

__host__ __device__ int choose(int key, int x) {
    // clang-format off
    switch (key) {
    case 0: return x / 3;
    case 1: return x * x;
    case 2: return x ^ 77;
    case 3: return 1000 / (x + 1);
    case 4: return x << 3;
    case 5: return -x;
    case 6: return x % 5;
    case 7: return x + 9;
    case 8: return 500 % (x + 1);
    default: return 0;
    }
    // clang-format on
}

__global__ void calls(int *out, const __grid_constant__ int parameter) {
    extern __shared__ int dynamic[];
    __shared__ int fixed[64];
    int t = threadIdx.x, local[2] = {t, 2 * t};
    fixed[t] = 10 + t;
    dynamic[t] = 20 + t;
    __syncthreads();
    const int *places[] = {&fixed[63 - t], &dynamic[t], &local[1],
                           &table[t % 4],  pointer,     &parameter};
    out[t] = fibonacci(t % 9) + functions[t / 8 % 2](places[t % 6]) + choose(t % 11, t) + managed;
}

// The holder of the lock and those who spin for it are in one warp.
__global__ void lock(int *words) {
    while (atomicCAS(&words[0], 0, 1))
        continue;
    __threadfence();
    *(volatile int *)&words[1] = *(volatile int *)&words[1] + 1;
    __threadfence();
    atomicExch(&words[0], 0);
}

__global__ void services(int fails) {
    int *cell = (int *)malloc(sizeof *cell);
    *cell = 40 + threadIdx.x;
    if (threadIdx.x == 2)
        printf("%s %d %.2f\n", "device", increment(cell), 0.25);
    free(cell);
    if (fails)
        assert(threadIdx.x != 3);
}

__global__ void misbehave(volatile int *out, char how) {
    __shared__ int cell;
    if (how == 'b')
        out[threadIdx.x + 1] = 0;
    if (how == 'd')
        *out = fibonacci(1000 + threadIdx.x);
    while (how == 'e' && *out != 12345)
        continue;
    if (how == 'r' && threadIdx.x == 0)
        cell = *out;
    if (how == 'r' && threadIdx.x == 32)
        out[1] = cell;
}

int main(int count, char **words) {
    int *out, results[64], wrong = 0;
    cudaMalloc(&out, sizeof results);
    managed = 100;
    calls<<<1, 64, sizeof results>>>(out, 7);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    for (int t = 0; t < 64; t++) {
        int values[] = {73 - t, 20 + t, 2 * t, t % 4 + 1, 5, 7}, value = values[t % 6];
        int fibonaccis[] = {0, 1, 1, 2, 3, 5, 8, 13, 21};
        wrong += results[t] !=
                 fibonaccis[t % 9] + (t / 8 % 2 ? value * 3 : value + 1) + choose(t % 11, t) + 100;
    }
    printf("%d wrong\n", wrong); // CHECK: {{^}}0 wrong

    cudaMemset(out, 0, sizeof results);
    lock<<<2, 40>>>(out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    printf("%d held the lock\n", results[1]); // CHECK: 80 held the lock

    services<<<1, 4>>>(count > 1 && !strcmp(words[1], "assert")); // CHECK: device 43 0.25
    if (count > 1)
        misbehave<<<1, 64>>>(out, *words[1]);
    return cudaDeviceSynchronize() != cudaSuccess;
}
