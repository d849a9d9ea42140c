// Occupancy: how many of a kernel's blocks, or clusters, fit the device at once.
#include "ir_tools/ptxsim/runtime/runtime.h"

// A multiprocessor has four register files, each of which holds whole warps.
enum { REGISTER_FILES = 4, REGISTER_GRANULE = 256, SHARED_GRANULE = 128 };
enum { PORTABLE_CLUSTER_BLOCKS = 8 };

static unsigned warps_by_registers(const Kernel *kernel) {
    uint64_t for_warp =
        align_up((uint64_t)kernel->resources.registers * SIM_WARP_SIZE, REGISTER_GRANULE);
    return MULTIPROCESSOR_REGISTERS / REGISTER_FILES / for_warp * REGISTER_FILES;
}

unsigned max_block_threads(const Kernel *kernel) {
    unsigned bound = sim_kernel_info(kernel->code)->max_threads;
    return MIN(bound, warps_by_registers(kernel) * SIM_WARP_SIZE);
}

int resident_blocks(const Kernel *kernel, uint64_t threads, size_t dynamic_shared_bytes) {
    if (!threads || threads > max_block_threads(kernel) ||
        dynamic_shared_bytes > (size_t)kernel->max_dynamic_shared_bytes)
        return 0;
    size_t shared_bytes =
        kernel->resources.shared_bytes + dynamic_shared_bytes + RESERVED_BLOCK_SHARED_BYTES;
    unsigned warps = align_up(threads, SIM_WARP_SIZE) / SIM_WARP_SIZE;
    int by_warps = MIN(MULTIPROCESSOR_THREADS / SIM_WARP_SIZE, warps_by_registers(kernel)) / warps;
    int by_shared = MULTIPROCESSOR_SHARED_BYTES / align_up(shared_bytes, SHARED_GRANULE);
    return MIN(MIN(by_warps, by_shared), MULTIPROCESSOR_BLOCKS);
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
    uint64_t blocks = (uint64_t)resident_blocks_of(kernel, configuration) * SIM_MULTIPROCESSORS;
    *clusters = blocks / volume(cluster);
    return SUCCESS;
}
