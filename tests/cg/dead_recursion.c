// ptxas must survive finding that a recursive function is never called.
// REQUIRES: nvcc
// RUN: nvopencc -O1 -arch=sm_90 %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: nvopencc -O1 -arch=sm_90 -rdc %s -o - | not grep 'visible .func'

static __noinline__ int pong(int n);

static __noinline__ int ping(int n) {
    return n < 2 ? n : pong(n - 1) * pong(n - 2) + 1;
}

static __noinline__ int pong(int n) {
    return ping(n) * ping(n / 2);
}

static __noinline__ int start(int n) {
    return ping(n) + n;
}

__global__ void never(int *out) {
    int same = threadIdx.x;
    if (same != threadIdx.x)
        *out = start(*out);
}
