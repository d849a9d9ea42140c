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
#define VOTE(T, name, mode)                                                                        \
    T name(int test) {                                                                             \
        if (__nvopencc_architecture() >= 70)                                                       \
            return __nvvm_vote_##mode##_sync(__activemask(), test);                                \
        return __ptx_vote_##mode(test);                                                            \
    }
VOTE(int, __all, all)
VOTE(int, __any, any)
VOTE(unsigned, __ballot, ballot)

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
