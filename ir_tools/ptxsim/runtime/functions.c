// What a program can ask and set about a kernel.
#include "ir_tools/ptxsim/runtime/runtime.h"

ENTRY(cudaGetKernel, Kernel **handle, const void *function) {
    *handle = find_kernel(function);
    return report(*handle ? SUCCESS : INVALID_FUNCTION);
}

ENTRY(__cudaGetKernel, Kernel **handle, const void *function) {
    return cudaGetKernel(handle, function);
}

ENTRY(cudaGetFuncBySymbol, Kernel **handle, const void *function) {
    return cudaGetKernel(handle, function);
}

ENTRY(cudaFuncGetAttributes, FunctionAttributes *attributes, const void *function) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    const SimKernelInfo *info = sim_kernel_info(kernel->code);
    SimDimensions cluster = kernel->required_cluster;
    *attributes = (FunctionAttributes){
        .shared_bytes = kernel->resources.shared_bytes,
        .constant_bytes = info->constant_bytes,
        .local_bytes = kernel->resources.stack_bytes,
        .max_threads = max_block_threads(kernel),
        .registers = kernel->resources.registers,
        .ptx_version = info->target,
        .binary_version = MAX(info->target, DEVICE_ARCHITECTURE),
        .max_dynamic_shared_bytes = kernel->max_dynamic_shared_bytes,
        .shared_carveout = kernel->shared_carveout,
        .needs_cluster = info->cluster.must_be_explicit,
        .required_cluster = {cluster.x, cluster.y, cluster.z},
        .cluster_policy = kernel->cluster_policy,
        .allows_large_clusters = kernel->allows_large_clusters,
    };
    return SUCCESS;
}

static Status set_in_range(int *setting, int value, int lowest, int highest) {
    if (value < lowest || value > highest)
        return INVALID_VALUE;
    *setting = value;
    return SUCCESS;
}

static Status set_cluster_side(const Kernel *kernel, uint32_t *side, int value) {
    if (volume(sim_kernel_info(kernel->code)->cluster.required))
        return NOT_PERMITTED;
    return set_in_range((int *)side, value, 0, INT32_MAX);
}

static Status set_attribute(Kernel *kernel, FunctionAttribute attribute, int value) {
    enum { LAST_CLUSTER_POLICY = 2 };
    int room = SIM_MAX_SHARED_BYTES - (int)kernel->resources.shared_bytes;
    SimDimensions *cluster = &kernel->required_cluster;
    switch (attribute) {
    case MAX_DYNAMIC_SHARED_ATTRIBUTE:
        return set_in_range(&kernel->max_dynamic_shared_bytes, value, 0, room);
    case SHARED_CARVEOUT_ATTRIBUTE: return set_in_range(&kernel->shared_carveout, value, -1, 100);
    case CLUSTER_WIDTH_ATTRIBUTE: return set_cluster_side(kernel, &cluster->x, value);
    case CLUSTER_HEIGHT_ATTRIBUTE: return set_cluster_side(kernel, &cluster->y, value);
    case CLUSTER_DEPTH_ATTRIBUTE: return set_cluster_side(kernel, &cluster->z, value);
    case LARGE_CLUSTERS_ATTRIBUTE: kernel->allows_large_clusters = value; return SUCCESS;
    case CLUSTER_POLICY_ATTRIBUTE:
        return set_in_range(&kernel->cluster_policy, value, 0, LAST_CLUSTER_POLICY);
    default: return INVALID_VALUE;
    }
}

ENTRY(cudaFuncSetAttribute, const void *function, FunctionAttribute attribute, int value) {
    SERIALIZE();
    Kernel *kernel = find_kernel(function);
    return report(kernel ? set_attribute(kernel, attribute, value) : INVALID_FUNCTION);
}

ENTRY(cudaKernelSetAttributeForDevice, const Kernel *kernel, FunctionAttribute attribute, int value,
      int device) {
    return device ? report(INVALID_DEVICE) : cudaFuncSetAttribute(kernel, attribute, value);
}

// Preferences that change only speed.

ENTRY(cudaFuncSetCacheConfig, const void *function) {
    return report(find_kernel(function) ? SUCCESS : INVALID_FUNCTION);
}

ENTRY(cudaFuncSetSharedMemConfig, const void *function) {
    return cudaFuncSetCacheConfig(function);
}

ENTRY(cudaFuncGetName, const char **name, const void *function) {
    const Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    *name = kernel->name;
    return SUCCESS;
}

ENTRY(cudaFuncGetParamInfo, const void *function, size_t index, size_t *offset, size_t *size) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    const SimKernelInfo *info = sim_kernel_info(kernel->code);
    if (index >= info->parameter_count)
        return report(INVALID_VALUE);
    *offset = info->parameters[index].offset;
    if (size)
        *size = info->parameters[index].size;
    return SUCCESS;
}
