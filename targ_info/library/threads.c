// Clocks, votes and cluster coordinates that are more than one row of the table.

long clock(void) {
    if (__nvopencc_architecture() >= 20)
        return clock64();
    return __ptx_clock();
}

void __prof_trigger(int counter) {
    __ptx_pmevent(counter);
}

// From compute_70 on, a vote must name the lanes that take part.
#define VOTE(T, name, mode, type, kind)                                                            \
    T name(int test) {                                                                             \
        if (__nvopencc_architecture() >= 70)                                                       \
            return __nvvm_vote_##mode##_sync(__activemask(), test);                                \
        T result;                                                                                  \
        asm volatile("vote." #mode type " %0, %1;" : kind(result) : "b"(test));                    \
        return result;                                                                             \
    }
VOTE(int, __all, all, ".pred", "=b")
VOTE(int, __any, any, ".pred", "=b")
VOTE(unsigned, __ballot, ballot, ".b32", "=r")

#define MATCH_ALL(width, T, kind)                                                                  \
    unsigned __match##width##_all_sync(unsigned mask, T value, int *all_match) {                   \
        unsigned lanes;                                                                            \
        asm volatile("match.all.sync.b" #width " %0|%1, %2, %3;"                                   \
                     : "=r"(lanes), "=b"(*all_match)                                               \
                     : kind(value), "r"(mask));                                                    \
        return lanes;                                                                              \
    }
MATCH_ALL(32, unsigned, "r")
MATCH_ALL(64, unsigned long long, "l")

#define CLUSTER_COORDINATES(name, row)                                                             \
    void __nv_##name##_impl(unsigned *x, unsigned *y, unsigned *z) {                               \
        *x = row##_x();                                                                            \
        *y = row##_y();                                                                            \
        *z = row##_z();                                                                            \
    }
CLUSTER_COORDINATES(clusterDim, __ptx_cluster_nctaid)
CLUSTER_COORDINATES(clusterRelativeBlockIdx, __ptx_cluster_ctaid)
CLUSTER_COORDINATES(clusterGridDimInClusters, __ptx_nclusterid)
CLUSTER_COORDINATES(clusterIdx, __ptx_clusterid)
