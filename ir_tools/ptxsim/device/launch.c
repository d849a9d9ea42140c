#include "ir_tools/ptxsim/device/launch.h"

#include "ir_tools/ptxsim/device/scheduler.h"
#include "ir_tools/ptxsim/device/settings.h"

#include <string.h>

enum { GRID_WORKSPACE_BYTES = 8 };

const SimKernelInfo *sim_kernel_info(SimKernel *kernel) {
    kernel->engine->prepare(kernel);
    return &kernel->info;
}

static void pass_arguments(const Launch *launch) {
    const SimKernel *kernel = launch->kernel;
    fill_with_noise(kernel->parameters.bytes, kernel->parameters.size);
    for (uint32_t index = 0; index < kernel->info.parameter_count; index++)
        memcpy(kernel->parameters.bytes + kernel->info.parameters[index].offset,
               launch->shape.arguments[index], kernel->info.parameters[index].size);
}

SimFault run_launch(Launch *launch) {
    static uint64_t launch_count;
    launch->number = ++launch_count;
    launch->kernel->engine->prepare(launch->kernel);
    measure_launch(launch);
    launch->kernel->dynamic_shared.size = launch->shape.dynamic_shared_bytes;
    if (launch->shape.arguments)
        pass_arguments(launch);
    Scheduler scheduler = {.launch = launch,
                           .end = volume_of(launch->cluster_grid),
                           .random = hash_mix(settings()->schedule_seed, launch->number)};
    run_clusters(&scheduler);
    free_scheduler(&scheduler);
    return scheduler.result;
}

SimFault sim_launch(SimKernel *kernel, const SimLaunch *shape) {
    SimFault result = check_shape(kernel, shape);
    if (result != SIM_OK)
        return result;
    Launch launch = {.kernel = kernel, .shape = *shape};
    // Cooperative groups keep the grid's barrier where %envreg1 and %envreg2 point.
    if (shape->is_cooperative) {
        launch.grid_workspace = sim_allocate(SIM_MEMORY_DEVICE, GRID_WORKSPACE_BYTES);
        memset(sim_host_view(launch.grid_workspace, 0), 0, GRID_WORKSPACE_BYTES);
    }
    result = run_launch(&launch);
    sim_free(launch.grid_workspace);
    return run_child_grids(result);
}
