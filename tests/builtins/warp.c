// RUN: %S/Inputs/run %s %t -TARG:compute_80 -- --kernel check --grid 1 --block 64
// Shuffles, votes, matches, reductions and barriers, in a block of two warps.

#include "Inputs/check.h"

#define ALL 0xffffffffu

static void check_shuffles(int lane) {
    CHECK(__shfl_sync(ALL, lane * 3, 5) == 15);
    CHECK(__shfl_sync(ALL, lane, 9, 8) == (lane & ~7) + 1);
    CHECK(__shfl_up_sync(ALL, lane + 0.5f, 2, 16) == (lane % 16 < 2 ? lane : lane - 2) + 0.5f);
    CHECK(__shfl_down_sync(ALL, lane * 0.1, 3) == (lane > 28 ? lane : lane + 3) * 0.1);
    CHECK(__shfl_xor_sync(ALL, lane * 0x100000001ll, 6) == (lane ^ 6) * 0x100000001ll);
    CHECK(__shfl_sync(ALL, (short)-lane, 1) == -1);
}

static void check_votes(int lane) {
    CHECK(__ballot_sync(ALL, lane & 2) == 0xccccccccu && __ballot(lane == 1) == 2);
    CHECK(__any_sync(ALL, lane == 7) == 1 && __all_sync(ALL, lane != 7) == 0);
    CHECK(__uni_sync(ALL, 0) == 1 && __uni_sync(ALL, lane) == 0);
    CHECK(__match_any_sync(ALL, lane / 4) == 0xfu << (lane & ~3));
    CHECK(__match_any_sync(ALL, (long long)(lane % 2) << 40) == 0x55555555u << lane % 2);
    int all_match;
    CHECK(__match_all_sync(ALL, 1.5, &all_match) == ALL && all_match);
    CHECK(__match_all_sync(ALL, lane, &all_match) == 0 && !all_match);
    if (lane < 3) {
        __syncwarp(7);
        CHECK((__activemask() & ~7u) == 0 && __ballot_sync(7, 1) == 7);
    }
    __syncwarp();
}

__global__ void check(void) {
    int lane = threadIdx.x % warpSize;
    check_shuffles(lane);
    check_votes(lane);
    CHECK(__reduce_add_sync(ALL, lane) == 496 && __reduce_min_sync(ALL, lane - 4) == -4);
    CHECK(__reduce_max_sync(ALL, lane - 4u) == ~0u && __reduce_or_sync(ALL, lane + 0u) == 31);

    static __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    CHECK(__syncthreads_count(threadIdx.x & 4) == 32);
    CHECK(values[63 - threadIdx.x] == 63 - threadIdx.x);
    CHECK(__syncthreads_or(threadIdx.x == 40) && !__syncthreads_and(threadIdx.x != 40));
    __barrier_sync_count(1 + threadIdx.x / 32, 32);
}
