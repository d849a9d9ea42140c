// Which shapes a kernel can be launched in.

#include "ir_tools/ptxsim/device/launch.h"

#include <string.h>

static bool is_within(SimDimensions size, SimDimensions limit) {
    return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y &&
           size.z <= limit.z;
}

SimFault check_shape(SimKernel *kernel, const SimLaunch *shape) {
    const SimKernelInfo *info = sim_kernel_info(kernel);
    SimDimensions cluster = shape->cluster.x ? shape->cluster : info->cluster.required;
    if (cluster.x > 1 || cluster.y > 1 || cluster.z > 1)
        sim_refuse("kernel %s needs clusters, which ptxsim cannot run", info->name);
    SimDimensions max_grid = {SIM_MAX_GRID_X, SIM_MAX_GRID_YZ, SIM_MAX_GRID_YZ};
    SimDimensions max_block = {SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_Z};
    uint32_t threads = shape->block.x * shape->block.y * shape->block.z;
    if (!is_within(shape->grid, max_grid) || !is_within(shape->block, max_block) ||
        threads > SIM_MAX_BLOCK_THREADS)
        return SIM_BAD_CONFIGURATION;
    bool breaks_requirement =
        info->required_threads.x &&
        memcmp(&info->required_threads, &shape->block, sizeof shape->block) != 0;
    if (threads > info->max_threads || breaks_requirement ||
        (uint64_t)info->shared_bytes + shape->dynamic_shared_bytes > SIM_MAX_SHARED_BYTES)
        return SIM_BAD_RESOURCES;
    return SIM_OK;
}

void measure_launch(Launch *launch) {
    SimDimensions grid = launch->shape.grid, size = launch->shape.cluster;
    if (!size.x)
        size = (SimDimensions){1, 1, 1};
    launch->cluster_size = size;
    launch->cluster_grid = (SimDimensions){grid.x / size.x, grid.y / size.y, grid.z / size.z};
    launch->thread_count = (uint32_t)volume_of(launch->shape.block);
    launch->warp_count = (launch->thread_count + SIM_WARP_SIZE - 1) / SIM_WARP_SIZE;
}
