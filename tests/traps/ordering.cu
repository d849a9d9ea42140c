// Barriers, fences, volatile and asm order memory, whatever __restrict__ says.
// REQUIRES: nvcc
// RUN: %support/check_program %s -arch=sm_90
#include "../support/harness.cuh"

__device__ inline int exchange(int *__restrict__ tile, int t) {
    tile[t] = t;
    __syncthreads();
    int value = tile[t ^ 1];
    __syncthreads();
    tile[t] = -1;
    return value;
}

__global__ void restrict_shared(int *out) {
    __shared__ int tile[32];
    out[threadIdx.x] = exchange(tile, threadIdx.x);
    __syncthreads();
    out[32 + threadIdx.x] = tile[31 - threadIdx.x];
}

// The second load is not "5 in thread 0, and otherwise what it was before".
__global__ void restrict_global(int *__restrict__ value, int *__restrict__ out) {
    int before = *value;
    __syncthreads();
    if (threadIdx.x == 0)
        *value = 5;
    __syncthreads();
    out[threadIdx.x] = *value - before;
}

// PTX-LABEL: .entry message(
// PTX-DAG: ld.volatile
// PTX-DAG: st.volatile
// PTX-DAG: {{membar|fence}}
// PTX-DAG: {{membar|fence}}
// PTX-NOT: .nc
extern "C" __global__ void message(int *data, volatile int *flag, int *out) {
    if (blockIdx.x == 0) {
        *data = 42;
        __threadfence();
        *flag = 1;
    } else {
        while (!*flag) {
        }
        __threadfence();
        *out = *data;
    }
}

// PTX-LABEL: .entry four_loads(
// PTX-COUNT-4: ld.volatile{{(.global)?.[usb]32}}
extern "C" __global__ void four_loads(int *out, int2 *pair) {
    volatile int *halves = &pair->x;
    *out = halves[0] + halves[1] + halves[0] + halves[1];
}

// What the previous grid wrote is valid only after the wait, and ptxas moves .nc loads above it.
// PTX-LABEL: .entry wait_once(
// PTX-NOT: ld.global
// PTX: griddepcontrol.wait
// PTX-NOT: .nc
extern "C" __global__ void wait_once(int *__restrict__ out, const int *__restrict__ in) {
    asm volatile("griddepcontrol.wait;" ::: "memory");
    out[threadIdx.x] = in[threadIdx.x] + in[0];
}

// PTX-LABEL: .entry wait_in_loop(
// PTX-NOT: ld.global
// PTX: griddepcontrol.wait
// PTX-NOT: .nc
extern "C" __global__ void wait_in_loop(int *__restrict__ out, const int *__restrict__ in,
                                        int trips) {
#pragma unroll 1
    for (int i = 0; i < trips; i++) {
        asm volatile("griddepcontrol.wait;" ::: "memory");
        out[i * 32 + threadIdx.x] = in[threadIdx.x];
    }
}

// Its label must still assemble when the loop is unrolled.
__device__ inline int magnitude(int value) {
    asm("{ .reg .pred p; setp.ge.s32 p, %0, 0; @p bra DONE; neg.s32 %0, %0; DONE: }" : "+r"(value));
    return value;
}

// PTX-LABEL: .entry opaque(
// PTX-COUNT-2: %clock;
extern "C" __global__ void opaque(int *out, int *cell, int value) {
    unsigned first, second;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(first));
    *cell = 1;
    asm volatile("st.u32 [%0], 9;" ::"l"(cell) : "memory");
    out[0] = *cell;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(second));
    *cell = second - first;
    int sum = 0;
    for (int i = 0; i < 2; i++)
        sum += magnitude(value + i);
    out[1] = sum;
}

int main() {
    Buffer<int> out(64), in(32, below(100)), cell(1, filled_with(2)), flag(1, filled_with(0)),
        one(1), two(2);
    run("restrict_shared", [&] { restrict_shared<<<1, 32>>>(out.device); });
    expect_equal("restrict_shared", out, [](int t) { return t < 32 ? t ^ 1 : -1; });
    run("restrict_global", [&] { restrict_global<<<1, 64>>>(cell.device, out.device); });
    expect_equal("restrict_global", out, filled_with(3));
    run("message", [&] { message<<<2, 1>>>(cell.device, flag.device, one.device); });
    expect_equal("message", one, filled_with(42));
    run("four_loads", [&] { four_loads<<<1, 1>>>(one.device, (int2 *)in.device); });
    expect_equal("four_loads", one, filled_with(2 * (in[0] + in[1])));
    run("wait_once", [&] { wait_once<<<1, 1>>>(one.device, in.device); });
    expect_equal("wait_once", one, filled_with(2 * in[0]));
    run("wait_in_loop", [&] { wait_in_loop<<<1, 32>>>(out.device, in.device, 2); });
    expect_equal("wait_in_loop", out, [&](int i) { return in[i % 32]; });
    run("opaque", [&] { opaque<<<1, 1>>>(two.device, cell.device, -4); });
    expect_equal("opaque", two, [](int i) { return i ? 7 : 9; });
    return finish();
}
