// Occupancy: how many of a kernel's blocks, or clusters, fit the device at once.
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

enum { PORTABLE_CLUSTER_BLOCKS = 8 };

unsigned max_block_threads(const Kernel *kernel) {
    unsigned bound = sim_kernel_info(kernel->code)->max_threads;
    return MIN(bound, warps_that_fit(kernel->resources.registers) * SIM_WARP_SIZE);
}

int resident_blocks(const Kernel *kernel, uint64_t threads, size_t dynamic_shared_bytes) {
    if (!threads || threads > max_block_threads(kernel) ||
        dynamic_shared_bytes > (size_t)kernel->max_dynamic_shared_bytes)
        return 0;
    unsigned warps = align_up(threads, SIM_WARP_SIZE) / SIM_WARP_SIZE;
    return (int)blocks_that_fit(kernel->resources.registers, warps,
                                kernel->resources.shared_bytes + dynamic_shared_bytes);
}

ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *function, int threads,
      size_t shared_bytes) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel || !blocks || threads <= 0)
        return report(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    *blocks = resident_blocks(kernel, threads, shared_bytes);
    return SUCCESS;
}

ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks, const void *function,
      int threads, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

ENTRY(cudaOccupancyAvailableDynamicSMemPerBlock, size_t *bytes, const void *function, int blocks,
      int threads) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel || blocks <= 0 || threads <= 0 || resident_blocks(kernel, threads, 0) < blocks)
        return report(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    int share = MULTIPROCESSOR_SHARED_BYTES / blocks / SHARED_GRANULE * SHARED_GRANULE;
    int left = share - RESERVED_BLOCK_SHARED_BYTES - (int)kernel->resources.shared_bytes;
    *bytes = MIN(left, kernel->max_dynamic_shared_bytes);
    return SUCCESS;
}

unsigned max_cluster_blocks(const Kernel *kernel) {
    unsigned bound = sim_kernel_info(kernel->code)->cluster.max_blocks;
    unsigned limit =
        kernel->allows_large_clusters ? SIM_MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
    return bound ? MIN(bound, limit) : limit;
}

static int resident_blocks_of(const Kernel *kernel, const LaunchConfiguration *configuration) {
    Dim3 block = configuration->block;
    return resident_blocks(kernel, (uint64_t)block.x * block.y * block.z,
                           configuration->shared_bytes);
}

ENTRY(cudaOccupancyMaxPotentialClusterSize, int *blocks, const void *function,
      const LaunchConfiguration *configuration) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel || !blocks || !configuration)
        return report(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    uint64_t required = volume(kernel->required_cluster);
    unsigned largest = required ? required : max_cluster_blocks(kernel);
    *blocks = resident_blocks_of(kernel, configuration) ? largest : 0;
    return SUCCESS;
}

ENTRY(cudaOccupancyMaxActiveClusters, int *clusters, const void *function,
      const LaunchConfiguration *configuration) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel || !clusters || !configuration)
        return report(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    SimDimensions cluster;
    if (choose_cluster(&cluster, kernel, configuration) || !volume(cluster))
        return report(INVALID_CLUSTER);
    uint64_t blocks =
        (uint64_t)resident_blocks_of(kernel, configuration) * settings()->multiprocessors;
    *clusters = blocks / volume(cluster);
    return SUCCESS;
}
