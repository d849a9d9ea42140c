// Clusters: their coordinates, and each way for a block to reach another's shared memory.
// REQUIRES: nvcc
// RUN: NEWER_TARGETS= %support/check_program %s -arch=compute_90a -code=compute_90a,sm_90a
#include "Inputs/hopper.cuh"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

const int THREADS = 64, BLOCKS = 4, BINS = 16;

__global__ void locate(unsigned *places) {
    cg::cluster_group cluster = cg::this_cluster();
    dim3 within = cluster.block_index(), which = __clusterIdx(),
         count = __clusterGridDimInClusters();
    unsigned digits[] = {which.x,
                         which.y,
                         within.x,
                         within.y,
                         cluster.block_rank(),
                         count.x,
                         count.y,
                         cluster.num_blocks(),
                         __clusterDimIsSpecified()};
    unsigned place = 0;
    for (unsigned digit : digits)
        place = place * 10 + digit;
    places[blockIdx.y * gridDim.x + blockIdx.x] = place;
}

void check_places() {
    Buffer<unsigned> places(4 * 9);
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {2, 3, 1};
    cudaLaunchConfig_t launch = {{4, 9}, {1}, 0, nullptr, &size, 1};
    run("locate", [&] { CUDA_CHECK(cudaLaunchKernelEx(&launch, locate, places.device)); });
    expect_equal("places", places, [](size_t index) {
        unsigned x = index % 4, y = index / 4;
        return x / 2 * 100000000 + y / 3 * 10000000 + x % 2 * 1000000 + y % 3 * 100000 +
               (y % 3 * 2 + x % 2) * 10000 + 2361;
    });
    launch.gridDim.y = 8;
    expect("a cluster must divide the grid",
           cudaLaunchKernelEx(&launch, locate, places.device) == cudaErrorInvalidClusterSize);
    cudaGetLastError();
}

// Each block of a cluster keeps a part of the bins.
__global__ void __cluster_dims__(BLOCKS) histogram(const int *values, int *counts) {
    __shared__ int bins[BINS];
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x < BINS)
        bins[threadIdx.x] = 0;
    cluster.sync();
    int value = values[blockIdx.x * THREADS + threadIdx.x];
    atomicAdd(cluster.map_shared_rank(bins, value / BINS) + value % BINS, 1);
    cluster.sync();
    if (threadIdx.x < BINS)
        atomicAdd(&counts[cluster.block_rank() * BINS + threadIdx.x], bins[threadIdx.x]);
}

// Each block hands the next one a pointer to its own memory, to be read through.
__global__ void __cluster_dims__(BLOCKS) pass_pointers(unsigned *results) {
    __shared__ unsigned own, *received;
    cg::cluster_group cluster = cg::this_cluster();
    unsigned rank = cluster.block_rank();
    own = 100 * blockIdx.x;
    cluster.sync();
    *cluster.map_shared_rank(&received, (rank + 1) % BLOCKS) = cluster.map_shared_rank(&own, rank);
    cluster.sync();
    results[blockIdx.x] = *received + 10 * cluster.query_shared_rank(received) +
                          (cluster.map_shared_rank(&own, rank) == &own);
    cluster.sync();
}

// Each block sends the next one its numbers in four ways, and all signal one mbarrier.
__global__ void __cluster_dims__(BLOCKS) send(const unsigned *numbers, unsigned *results) {
    __shared__ __align__(16) unsigned own[THREADS], stored[THREADS], copied[THREADS];
    __shared__ __align__(16) unsigned greater[THREADS], sum;
    __shared__ Mbarrier arrived;
    unsigned next = (cg::this_cluster().block_rank() + 1) % BLOCKS, thread = threadIdx.x;
    own[thread] = greater[thread] = numbers[blockIdx.x * THREADS + thread];
    if (thread == 0) {
        sum = 0;
        arrived.initialize(1);
        arrived.arrive_expecting(4 * sizeof own);
    }
    fence_async_proxy();
    sync_cluster();
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %2, [%3];\n"
                 "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 "
                 "[%1], %2, [%3];" ::"r"(in_block(&stored[thread], next)),
                 "r"(in_block(&sum, next)), "r"(own[thread]), "r"(in_block(&arrived, next))
                 : "memory");
    if (thread == 0)
        asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
                     "[%0], [%2], %3, [%4];\n"
                     "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
                     ".max.u32 [%1], [%2], %3, [%4];" ::"r"(in_block(copied, next)),
                     "r"(in_block(greater, next)), "r"(shared_address(own)), "n"(sizeof own),
                     "r"(in_block(&arrived, next))
                     : "memory");
    arrived.wait(0);
    results[blockIdx.x * THREADS + thread] =
        stored[thread] + 3 * copied[thread] + 5 * greater[thread] + 7 * sum;
    sync_cluster();
}

size_t previous_block(size_t block) {
    return block / BLOCKS * BLOCKS + (block + BLOCKS - 1) % BLOCKS;
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_places();
    const int grid = 3 * BLOCKS, count = grid * THREADS;

    Buffer<int> values(count, below(BLOCKS * BINS)), counts(BLOCKS * BINS, filled_with(0));
    run("histogram", [&] { histogram<<<grid, THREADS>>>(values.device, counts.device); });
    expect_equal("counts", counts, [&](size_t bin) {
        return sum_over(count, [&](int index) { return values[index] == (int)bin; });
    });

    Buffer<unsigned> seen(grid);
    run("pass_pointers", [&] { pass_pointers<<<grid, 1>>>(seen.device); });
    expect_equal("seen", seen, [](size_t block) {
        return 100 * previous_block(block) + 10 * (previous_block(block) % BLOCKS) + 1;
    });

    Buffer<unsigned> numbers(count, below(1000)), results(count);
    run("send", [&] { send<<<grid, THREADS>>>(numbers.device, results.device); });
    expect_equal("received", results, [&](size_t index) {
        const unsigned *sent = &numbers[previous_block(index / THREADS) * THREADS];
        return 4 * sent[index % THREADS] + 5 * max(sent[index % THREADS], numbers[index]) +
               7 * sum_over(THREADS, [&](int thread) { return sent[thread]; });
    });
    return finish();
}
