// A kernel's attributes and occupancy, and launching it.
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/runtime/driver/driver.h"

enum { FUNCTION_IS_LOADED = 1 };

static Status get_attribute(int *value, FunctionAttribute attribute, const Kernel *kernel) {
    FunctionAttributes all;
    Status status = cudaFuncGetAttributes(&all, kernel);
    if (status)
        return status;
    const int values[] = {
        [MAX_THREADS_ATTRIBUTE] = all.max_threads,
        [SHARED_BYTES_ATTRIBUTE] = all.shared_bytes,
        [CONSTANT_BYTES_ATTRIBUTE] = all.constant_bytes,
        [LOCAL_BYTES_ATTRIBUTE] = all.local_bytes,
        [REGISTERS_ATTRIBUTE] = all.registers,
        [PTX_VERSION_ATTRIBUTE] = all.ptx_version,
        [BINARY_VERSION_ATTRIBUTE] = all.binary_version,
        [CACHES_GLOBALS_ATTRIBUTE] = all.caches_globals,
        [MAX_DYNAMIC_SHARED_ATTRIBUTE] = all.max_dynamic_shared_bytes,
        [SHARED_CARVEOUT_ATTRIBUTE] = all.shared_carveout,
        [NEEDS_CLUSTER_ATTRIBUTE] = all.needs_cluster,
        [CLUSTER_WIDTH_ATTRIBUTE] = all.required_cluster.x,
        [CLUSTER_HEIGHT_ATTRIBUTE] = all.required_cluster.y,
        [CLUSTER_DEPTH_ATTRIBUTE] = all.required_cluster.z,
        [LARGE_CLUSTERS_ATTRIBUTE] = all.allows_large_clusters,
        [CLUSTER_POLICY_ATTRIBUTE] = all.cluster_policy,
    };
    return attribute < COUNT_OF(values) ? ANSWER(value, values[attribute]) : INVALID_VALUE;
}

ENTRY(cuFuncGetAttribute, int *value, FunctionAttribute attribute, const Kernel *kernel) {
    return AFTER_INIT(get_attribute(value, attribute, kernel));
}

ENTRY(cuKernelGetAttribute, int *value, FunctionAttribute attribute, const Kernel *kernel,
      int device) {
    return ON_DEVICE(device, get_attribute(value, attribute, kernel));
}

ENTRY(cuFuncSetAttribute, const Kernel *kernel, FunctionAttribute attribute, int value) {
    return AFTER_INIT(cudaFuncSetAttribute(kernel, attribute, value));
}

ENTRY(cuKernelSetAttribute, FunctionAttribute attribute, int value, const Kernel *kernel,
      int device) {
    return ON_DEVICE(device, cudaFuncSetAttribute(kernel, attribute, value));
}

ENTRY(cuFuncGetName, const char **name, const Kernel *kernel) {
    return AFTER_INIT(name ? cudaFuncGetName(name, kernel) : INVALID_VALUE);
}

ENTRY(cuFuncGetParamInfo, const Kernel *kernel, size_t index, size_t *offset, size_t *size) {
    return AFTER_INIT(offset ? cudaFuncGetParamInfo(kernel, index, offset, size) : INVALID_VALUE);
}

// Finding a kernel loads it. The other names are of preferences that change only speed.
ENTRY(cuFuncLoad, const Kernel *kernel) {
    return AFTER_INIT(find_kernel(kernel) ? SUCCESS : INVALID_HANDLE);
}

ENTRY(cuFuncIsLoaded, int *state, const Kernel *kernel) {
    return cuFuncLoad(kernel) ?: ANSWER(state, FUNCTION_IS_LOADED);
}

ALSO_KNOWN_AS(cuFuncSetCacheConfig, cuFuncLoad);
ALSO_KNOWN_AS(cuFuncSetSharedMemConfig, cuFuncLoad);
ALSO_KNOWN_AS(cuKernelSetCacheConfig, cuFuncLoad);
ALSO_KNOWN_AS(cuKernelGetName, cuFuncGetName);
ALSO_KNOWN_AS(cuKernelGetParamInfo, cuFuncGetParamInfo);

// Launches

static LaunchConfiguration configuration_of(const DriverLaunch *launch) {
    return (LaunchConfiguration){launch->grid,   launch->block,      launch->shared_bytes,
                                 launch->stream, launch->attributes, launch->attribute_count};
}

ENTRY(cuLaunchKernelEx, const DriverLaunch *launch, const Kernel *kernel, void **arguments,
      void **extra) {
    if (!launch)
        return INVALID_VALUE;
    LaunchConfiguration configuration = configuration_of(launch);
    return IN_CONTEXT(submit_launch(&configuration, kernel, arguments, extra));
}

ENTRY(cuLaunchKernel, const Kernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream *stream,
      void **arguments, void **extra) {
    DriverLaunch launch = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, NULL, 0};
    return cuLaunchKernelEx(&launch, kernel, arguments, extra);
}

ENTRY(cuLaunchCooperativeKernel, const Kernel *kernel, unsigned grid_x, unsigned grid_y,
      unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
      Stream *stream, void **arguments) {
    Dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return IN_CONTEXT(
        cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream));
}

ENTRY(cuLaunchHostFunc, Stream *stream, void (*function)(void *), void *data) {
    return IN_CONTEXT(cudaLaunchHostFunc(stream, function, data));
}

// Occupancy

ENTRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const Kernel *kernel, int threads,
      size_t shared_bytes) {
    return IN_CONTEXT(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes));
}

ENTRY(cuOccupancyAvailableDynamicSMemPerBlock, size_t *bytes, const Kernel *kernel, int blocks,
      int threads) {
    return IN_CONTEXT(cudaOccupancyAvailableDynamicSMemPerBlock(bytes, kernel, blocks, threads));
}

// The largest block among those that keep the most threads resident.
static Status choose_block(int *grid, int *block, const Kernel *kernel, size_t (*shared_for)(int),
                           size_t shared_bytes, int limit) {
    if (!kernel || !grid || !block || limit < 0)
        return kernel ? INVALID_VALUE : INVALID_HANDLE;
    int largest = (int)max_block_threads(kernel), most_threads = 0;
    largest = limit ? MIN(limit, largest) : largest;
    *grid = *block = 0;
    for (int whole = align_up(largest, SIM_WARP_SIZE); whole; whole -= SIM_WARP_SIZE) {
        int threads = MIN(whole, largest);
        int blocks =
            resident_blocks(kernel, threads, shared_for ? shared_for(threads) : shared_bytes);
        if (blocks * threads > most_threads) {
            most_threads = blocks * threads;
            *grid = blocks * settings()->multiprocessors;
            *block = threads;
        }
    }
    return SUCCESS;
}

ENTRY(cuOccupancyMaxPotentialBlockSize, int *grid, int *block, const Kernel *kernel,
      size_t (*shared_for)(int), size_t shared_bytes, int limit) {
    return IN_CONTEXT(
        choose_block(grid, block, find_kernel(kernel), shared_for, shared_bytes, limit));
}

ENTRY(cuOccupancyMaxPotentialClusterSize, int *blocks, const Kernel *kernel,
      const DriverLaunch *launch) {
    if (!launch)
        return INVALID_VALUE;
    LaunchConfiguration configuration = configuration_of(launch);
    return IN_CONTEXT(cudaOccupancyMaxPotentialClusterSize(blocks, kernel, &configuration));
}

ENTRY(cuOccupancyMaxActiveClusters, int *clusters, const Kernel *kernel,
      const DriverLaunch *launch) {
    if (!launch)
        return INVALID_VALUE;
    LaunchConfiguration configuration = configuration_of(launch);
    return IN_CONTEXT(cudaOccupancyMaxActiveClusters(clusters, kernel, &configuration));
}

ALSO_KNOWN_AS(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
              cuOccupancyMaxActiveBlocksPerMultiprocessor);
ALSO_KNOWN_AS(cuOccupancyMaxPotentialBlockSizeWithFlags, cuOccupancyMaxPotentialBlockSize);
