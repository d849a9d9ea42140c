// What a program can ask and set about a kernel, and how many of its blocks fit a multiprocessor.
#include "ir_tools/ptxsim/runtime/runtime.h"

// Only ptxas knows a kernel's registers. At this count they never limit occupancy.
enum { NOMINAL_REGISTERS = MULTIPROCESSOR_REGISTERS / MULTIPROCESSOR_THREADS };

ENTRY(cudaGetKernel, Kernel **handle, const void *function) {
    *handle = find_kernel(function);
    return report(*handle ? SUCCESS : INVALID_FUNCTION);
}

ENTRY(__cudaGetKernel, Kernel **handle, const void *function) {
    return cudaGetKernel(handle, function);
}

ENTRY(cudaFuncGetAttributes, FunctionAttributes *attributes, const void *function) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    const SimKernelInfo *info = sim_kernel_info(kernel->code);
    *attributes = (FunctionAttributes){
        .shared_bytes = info->shared_bytes,
        .constant_bytes = info->constant_bytes,
        .local_bytes = info->local_bytes,
        .max_threads = info->max_threads,
        .registers =
            info->max_registers ? MIN(info->max_registers, NOMINAL_REGISTERS) : NOMINAL_REGISTERS,
        .ptx_version = info->target,
        .binary_version = MAX(info->target, DEVICE_ARCHITECTURE),
        .max_dynamic_shared_bytes = kernel->max_dynamic_shared_bytes,
        .shared_carveout = kernel->shared_carveout,
    };
    return SUCCESS;
}

ENTRY(cudaFuncSetAttribute, const void *function, int attribute, int value) {
    SERIALIZE();
    Kernel *kernel = find_kernel(function);
    if (!kernel)
        return report(INVALID_FUNCTION);
    int room = SIM_MAX_SHARED_BYTES - (int)sim_kernel_info(kernel->code)->shared_bytes;
    if (attribute > SHARED_CARVEOUT_ATTRIBUTE)
        sim_refuse("%s is given a cluster attribute. Clusters need a GPU", kernel->name);
    if (attribute == MAX_DYNAMIC_SHARED_ATTRIBUTE && value >= 0 && value <= room)
        kernel->max_dynamic_shared_bytes = value;
    else if (attribute == SHARED_CARVEOUT_ATTRIBUTE && value >= -1 && value <= 100)
        kernel->shared_carveout = value;
    else
        return report(INVALID_VALUE);
    return SUCCESS;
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

int resident_blocks(const Kernel *kernel, uint64_t threads, size_t dynamic_shared_bytes) {
    const SimKernelInfo *info = sim_kernel_info(kernel->code);
    if (!threads || threads > info->max_threads ||
        dynamic_shared_bytes > (size_t)kernel->max_dynamic_shared_bytes)
        return 0;
    size_t shared_bytes = info->shared_bytes + dynamic_shared_bytes + RESERVED_BLOCK_SHARED_BYTES;
    int by_threads = MULTIPROCESSOR_THREADS / align_up(threads, SIM_WARP_SIZE);
    int by_shared = MULTIPROCESSOR_SHARED_BYTES / align_up(shared_bytes, 128);
    return MIN(MIN(by_threads, by_shared), MULTIPROCESSOR_BLOCKS);
}

ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *function, int threads,
      size_t shared_bytes) {
    SERIALIZE();
    const Kernel *kernel = find_kernel(function);
    if (!kernel || threads <= 0)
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
    int share = MULTIPROCESSOR_SHARED_BYTES / blocks / 128 * 128 - RESERVED_BLOCK_SHARED_BYTES;
    *bytes = MIN(share - (int)sim_kernel_info(kernel->code)->shared_bytes,
                 kernel->max_dynamic_shared_bytes);
    return SUCCESS;
}
