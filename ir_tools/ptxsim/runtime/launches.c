// Launching kernels. `<<<...>>>` pushes a configuration, and the kernel's host stub pops it and
// calls __cudaLaunchKernel (nvcc) or cudaLaunchKernel (clang).
#include "ir_tools/ptxsim/runtime/runtime.h"

// A launch's arguments are evaluated after its push, and may launch kernels themselves.
enum { MAX_NESTED_LAUNCHES = 64 };
static _Thread_local LaunchConfiguration configurations[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned configuration_count;

static uint64_t volume(SimDimensions dimensions) {
    return (uint64_t)dimensions.x * dimensions.y * dimensions.z;
}

Status prepare_launch(Work *work, const void *function, SimLaunch launch) {
    Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    if ((int64_t)launch.dynamic_shared_bytes > kernel->max_dynamic_shared_bytes ||
        (!launch.arguments && sim_kernel_info(kernel->code)->parameter_count))
        return report(INVALID_VALUE);
    uint64_t resident = resident_blocks(kernel, volume(launch.block), launch.dynamic_shared_bytes);
    if (launch.is_cooperative && volume(launch.grid) > resident * SIM_MULTIPROCESSORS)
        return report(GRID_TOO_LARGE);
    *work = (Work){.kind = LAUNCH_WORK, .kernel = kernel, .launch = launch};
    return SUCCESS;
}

static Status status_of_fault(SimFault fault) {
    switch (fault) {
    case SIM_OK: return SUCCESS;
    case SIM_BAD_CONFIGURATION: return INVALID_CONFIGURATION;
    case SIM_BAD_RESOURCES: return OUT_OF_RESOURCES;
    case SIM_ILLEGAL_ADDRESS: return ILLEGAL_ADDRESS;
    case SIM_MISALIGNED_ADDRESS: return MISALIGNED_ADDRESS;
    case SIM_WRONG_SPACE: return WRONG_SPACE;
    case SIM_STACK_OVERFLOW: return STACK_ERROR;
    case SIM_INVALID_PC: return INVALID_PC;
    case SIM_ILLEGAL_INSTRUCTION: return ILLEGAL_INSTRUCTION;
    case SIM_DEADLOCK: return LAUNCH_TIMEOUT;
    case SIM_ASSERT: return ASSERTION_FAILED;
    default: return LAUNCH_FAILURE;
    }
}

// As on a GPU, a launch that starts has succeeded, and later calls return the kernel's fault.
Status perform_launch(const Work *work) {
    sim_flush_output();
    Status status = status_of_fault(sim_launch(work->kernel->code, &work->launch));
    if (status == INVALID_CONFIGURATION || status == OUT_OF_RESOURCES)
        return report(status);
    device_fault = status;
    return SUCCESS;
}

static Status launch(const LaunchConfiguration *configuration, const void *function,
                     void **arguments, bool is_cooperative) {
    SERIALIZE();
    Dim3 grid = configuration->grid, block = configuration->block;
    SimLaunch request = {
        .grid = {grid.x, grid.y, grid.z},
        .block = {block.x, block.y, block.z},
        .dynamic_shared_bytes = MIN(configuration->shared_bytes, UINT32_MAX),
        .arguments = arguments,
        .is_cooperative = is_cooperative,
    };
    Work work;
    Status status = prepare_launch(&work, function, request);
    return status ? status : submit(configuration->stream, &work);
}

ENTRY(cudaLaunchKernel, const void *function, Dim3 grid, Dim3 block, void **arguments,
      size_t shared_bytes, Stream *stream) {
    return launch(&(LaunchConfiguration){grid, block, shared_bytes, stream, NULL, 0}, function,
                  arguments, false);
}

ENTRY(__cudaLaunchKernel, const Kernel *kernel, Dim3 grid, Dim3 block, void **arguments,
      size_t shared_bytes, Stream *stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

ENTRY(cudaLaunchCooperativeKernel, const void *function, Dim3 grid, Dim3 block, void **arguments,
      size_t shared_bytes, Stream *stream) {
    return launch(&(LaunchConfiguration){grid, block, shared_bytes, stream, NULL, 0}, function,
                  arguments, true);
}

// The attributes that are passed over change only speed, or allow an overlap that never happens.
ENTRY(cudaLaunchKernelExC, const LaunchConfiguration *configuration, const void *function,
      void **arguments) {
    bool is_cooperative = false;
    Event *event = NULL;
    for (uint32_t index = 0; index < configuration->attribute_count; index++) {
        const LaunchAttribute *attribute = &configuration->attributes[index];
        switch (attribute->id) {
        case COOPERATIVE_LAUNCH_ATTRIBUTE: is_cooperative = attribute->is_cooperative; break;
        case PROGRAMMATIC_EVENT_LAUNCH_ATTRIBUTE:
        case COMPLETION_EVENT_LAUNCH_ATTRIBUTE: event = attribute->event; break;
        case CLUSTER_LAUNCH_ATTRIBUTE:
            if (attribute->cluster.x > 1 || attribute->cluster.y > 1 || attribute->cluster.z > 1)
                sim_refuse("the program launches a kernel in clusters. Clusters need a GPU");
            break;
        }
    }
    Status status = launch(configuration, function, arguments, is_cooperative);
    return status || !event ? status : record_event(event, configuration->stream);
}

ENTRY(__cudaPushCallConfiguration, Dim3 grid, Dim3 block, size_t shared_bytes, Stream *stream) {
    if (configuration_count == MAX_NESTED_LAUNCHES)
        sim_refuse("more than %d launches are nested in each other's arguments",
                   MAX_NESTED_LAUNCHES);
    configurations[configuration_count++] =
        (LaunchConfiguration){grid, block, shared_bytes, stream, NULL, 0};
    return SUCCESS;
}

ENTRY(__cudaPopCallConfiguration, Dim3 *grid, Dim3 *block, size_t *shared_bytes, Stream **stream) {
    if (!configuration_count)
        return report(MISSING_CONFIGURATION);
    const LaunchConfiguration *configuration = &configurations[--configuration_count];
    *grid = configuration->grid;
    *block = configuration->block;
    *shared_bytes = configuration->shared_bytes;
    *stream = configuration->stream;
    return SUCCESS;
}
