// Warp-wide operations, barriers and clusters, under the names that CUDA C uses.
#pragma once

OVERLOAD void __syncwarp(unsigned mask) {
    __nvvm_bar_warp_sync(mask);
}

OVERLOAD void __syncwarp(void) {
    __nvvm_bar_warp_sync(~0u);
}

PROCEDURE(__barrier_sync, (unsigned barrier), __nvvm_barrier_sync(barrier))
PROCEDURE(__barrier_sync_count, (unsigned barrier, unsigned n), __nvvm_barrier_sync_cnt(barrier, n))
void __prof_trigger(int counter);

FORWARD(int, __all_sync, (unsigned mask, int test), __nvvm_vote_all_sync(mask, test))
FORWARD(int, __any_sync, (unsigned mask, int test), __nvvm_vote_any_sync(mask, test))
FORWARD(int, __uni_sync, (unsigned mask, int test), __nvvm_vote_uni_sync(mask, test))
FORWARD(unsigned, __ballot_sync, (unsigned mask, int test), __nvvm_vote_ballot_sync(mask, test))
int __all(int test);
int __any(int test);
unsigned __ballot(int test);

// shfl's last operand holds the segment mask above the lane at which a segment's values end.
#define SHUFFLE_WORD(mode, last_lane)                                                              \
    INLINE void __shuffle_##mode(unsigned mask, unsigned *words, int size, int lane, int width) {  \
        unsigned control = (32 - width) << 8 | last_lane;                                          \
        words[0] = __nvvm_shfl_##mode##_sync(mask, words[0], lane, control);                       \
        if (size == 8)                                                                             \
            words[1] = __nvvm_shfl_##mode##_sync(mask, words[1], lane, control);                   \
    }
SHUFFLE_WORD(idx, 31)
SHUFFLE_WORD(up, 0)
SHUFFLE_WORD(down, 31)
SHUFFLE_WORD(bfly, 31)

#define SHUFFLE(name, mode, T)                                                                     \
    OVERLOAD T name(unsigned mask, T value, int lane, int width) {                                 \
        __shuffle_##mode(mask, (unsigned *)&value, sizeof value, lane, width);                     \
        return value;                                                                              \
    }                                                                                              \
    OVERLOAD T name(unsigned mask, T value, int lane) {                                            \
        __shuffle_##mode(mask, (unsigned *)&value, sizeof value, lane, 32);                        \
        return value;                                                                              \
    }

#define ACROSS_WARP(T, width, Bits)                                                                \
    SHUFFLE(__shfl_sync, idx, T)                                                                   \
    SHUFFLE(__shfl_up_sync, up, T)                                                                 \
    SHUFFLE(__shfl_down_sync, down, T)                                                             \
    SHUFFLE(__shfl_xor_sync, bfly, T)                                                              \
    OVERLOAD unsigned __match_any_sync(unsigned mask, T value) {                                   \
        return __match##width##_any_sync(mask, *(Bits *)&value);                                   \
    }                                                                                              \
    OVERLOAD unsigned __match_all_sync(unsigned mask, T value, int *all_match) {                   \
        return __match##width##_all_sync(mask, *(Bits *)&value, all_match);                        \
    }
ACROSS_WARP(int, 32, unsigned)
ACROSS_WARP(unsigned, 32, unsigned)
ACROSS_WARP(float, 32, unsigned)
ACROSS_WARP(long, 64, unsigned long)
ACROSS_WARP(unsigned long, 64, unsigned long)
ACROSS_WARP(long long, 64, unsigned long long)
ACROSS_WARP(unsigned long long, 64, unsigned long long)
ACROSS_WARP(double, 64, unsigned long long)

#define REDUCE(operation, T, sign)                                                                 \
    OVERLOAD T __reduce_##operation##_sync(unsigned mask, T value) {                               \
        return __reduce_##operation##_sync_##sign##_impl(mask, value);                             \
    }
REDUCE(add, int, signed)
REDUCE(min, int, signed)
REDUCE(max, int, signed)
REDUCE(add, unsigned, unsigned)
REDUCE(min, unsigned, unsigned)
REDUCE(max, unsigned, unsigned)
REDUCE(and, unsigned, unsigned)
REDUCE(or, unsigned, unsigned)
REDUCE(xor, unsigned, unsigned)

#define CLUSTER_COORDINATES(name, row)                                                             \
    FORWARD(dim3, name, (void), ((dim3){row##_x(), row##_y(), row##_z()}))
CLUSTER_COORDINATES(__clusterDim, __ptx_cluster_nctaid)
CLUSTER_COORDINATES(__clusterRelativeBlockIdx, __ptx_cluster_ctaid)
CLUSTER_COORDINATES(__clusterGridDimInClusters, __ptx_nclusterid)
CLUSTER_COORDINATES(__clusterIdx, __ptx_clusterid)
FORWARD(unsigned, __clusterDimIsSpecified, (void), __nv_clusterDimIsSpecifed_impl())
FORWARD(unsigned, __clusterRelativeBlockRank, (void), __nv_clusterRelativeBlockRank_impl())
FORWARD(unsigned, __clusterSizeInBlocks, (void), __nv_clusterSizeInBlocks_impl())
FORWARD(unsigned, __cluster_query_shared_rank, (const void *p),
        __nv_cluster_query_shared_rank_impl((void *)p))
FORWARD(void *, __cluster_map_shared_rank, (const void *p, unsigned rank),
        __nv_cluster_map_shared_rank_impl((void *)p, rank))
PROCEDURE(__cluster_barrier_arrive, (void), __nv_cluster_barrier_arrive_impl())
PROCEDURE(__cluster_barrier_arrive_relaxed, (void), __nv_cluster_barrier_arrive_relaxed_impl())
PROCEDURE(__cluster_barrier_wait, (void), __nv_cluster_barrier_wait_impl())
PROCEDURE(__threadfence_cluster, (void), __nv_threadfence_cluster_impl())
