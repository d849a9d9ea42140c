// Code must not move across what the blocks' order hides: cycles with two entries, an `exit`, and
// barriers in a call.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx
// RUN: ptxsim --kernel load_in_cycle %t.ptx 'u32[1]=1' 0 5 | grep -x 31
// RUN: ptxsim --kernel branch_in_cycle %t.ptx 'u32[4]=2' 'u32[1]' 0 4 10 | grep ': 804$'
// RUN: ptxsim --kernel load_in_both %t.ptx 'u32[2]=1' 0 0 5 | grep -x 17
// RUN: ptxsim --kernel cycle_never_entered %t.ptx 'u32[4]' 0 0 4 | grep -x 0
// RUN: timeout 60 ptxsim --kernel exit_before_loop --block 2 %t.ptx 'u32[2]=8,0' 3 | grep -x 21
// RUN: ptxsim --kernel producer_in_call --block 64 %t.ptx 'u32[128]' 'u32[1]' 4 \
// RUN:     | grep ': 3168$'
#include <stdio.h>

__global__ void load_in_cycle(int *word, int skips, int n) {
    static __shared__ int sums[64];
    int sum = 0, trip = 0;
    if (skips)
        goto record;
add:
    sum += *word;
    *word = sum + 1;
    if (++trip >= n)
        goto done;
record:
    sums[trip] = sum;
    goto add;
done:
    printf("%d\n%d\n", sum, sums[n - 1]);
}

__global__ void branch_in_cycle(int *counts, int *total, int skips, int n, int divisor) {
    for (int trip = 0; trip < n; trip++) {
        int part = 1;
        if (skips)
            goto divide;
    add:
        *total += part;
        if (counts[trip]-- <= 0)
            continue;
    divide:
        part = 1000 / divisor;
        goto add;
    }
}

__global__ void load_in_both(int *words, int is_short, int skips, int n) {
    int sum = 0, trip = 0;
    if (is_short) {
        sum = words[0] * 3;
        goto done;
    }
    if (skips)
        goto add;
store:
    words[trip & 1] = sum + 1;
add:
    sum += words[0];
    if (++trip < n)
        goto store;
done:
    printf("%d\n", sum);
}

__global__ void cycle_never_entered(const int *is_set, unsigned bits, int skips, int n) {
    int sum = 0;
    for (int trip = 0; trip < n; trip++) {
        if (!is_set[trip])
            continue;
        unsigned rest = bits, hash = 0;
        if (skips)
            goto mix;
    shift:
        rest >>= 1;
        if (rest == 1)
            goto done;
    mix:
        hash = hash * 3 + rest;
        if (rest != 1)
            goto shift;
    done:
        sum += hash;
    }
    printf("%d\n", sum);
}

__global__ void exit_before_loop(const unsigned *words, int n) {
    unsigned word = words[threadIdx.x], sum = 0;
    for (int trip = 0; trip < n; trip++) {
        if (word == 0)
            asm volatile("exit;");
        unsigned logarithm = 0;
        for (unsigned rest = word; rest != 1; rest >>= 1)
            logarithm++;
        sum = sum * 2 + logarithm;
    }
    printf("%d\n", sum);
}

static __device__ __noinline__ void produce(int *tiles, int n) {
    for (int trip = 0; trip < n; trip++) {
        __barrier_sync(0);
        if (trip + 1 < n)
            tiles[trip * 32 + threadIdx.x] = trip + 1;
        __barrier_sync(0);
    }
}

__global__ void producer_in_call(int *tiles, int *total, int n) {
    static __shared__ int tile[32];
    if (threadIdx.x < 32) {
        int sum = 0;
        for (int trip = 0; trip < n; trip++) {
            tile[threadIdx.x] = tiles[trip * 32 + threadIdx.x];
            __barrier_sync(0);
            for (int lane = 0; lane < 32; lane++)
                sum += tile[lane] * (lane + 1);
            __barrier_sync(0);
        }
        if (threadIdx.x == 0)
            *total = sum;
    } else {
        produce(tiles, n);
    }
}
