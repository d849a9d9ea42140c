// Choosing, limiting and resetting the one device.
#include "ir_tools/ptxsim/runtime/runtime.h"

enum { HEAP_LIMIT = 2 };

// By cudaLimit: stack, printf buffer, heap, two for device-side launches, and two for the cache.
static size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
static unsigned device_flags;
static int cache_preference;

static Status check_device(int device) {
    return report(device ? INVALID_DEVICE : SUCCESS);
}

ENTRY(cudaGetDeviceCount, int *count) {
    *count = 1;
    return SUCCESS;
}

ENTRY(cudaGetDevice, int *device) {
    *device = 0;
    return SUCCESS;
}

ENTRY(cudaChooseDevice, int *device) {
    return cudaGetDevice(device);
}

ENTRY(cudaSetDevice, int device) {
    return check_device(device);
}

ENTRY(cudaInitDevice, int device) {
    return check_device(device);
}

ENTRY(cudaDeviceCanAccessPeer, int *can_access, int device, int peer) {
    *can_access = 0;
    return check_device(device | peer);
}

ENTRY(cudaDeviceSynchronize, void) {
    return synchronize();
}

ENTRY(cudaDeviceReset, void) {
    SERIALIZE();
    sim_flush_output();
    release_all_memory();
    reset_modules();
    device_fault = SUCCESS;
    return SUCCESS;
}

ENTRY(cudaRuntimeGetVersion, int *version) {
    *version = runtime_major_version * 1000;
    return SUCCESS;
}

ENTRY(cudaDriverGetVersion, int *version) {
    return cudaRuntimeGetVersion(version);
}

ENTRY(cudaDeviceSetLimit, unsigned limit, size_t value) {
    SERIALIZE();
    if (limit >= COUNT_OF(limits))
        return report(UNSUPPORTED_LIMIT);
    limits[limit] = value;
    if (limit == HEAP_LIMIT)
        sim_set_heap_limit(value);
    return SUCCESS;
}

ENTRY(cudaDeviceGetLimit, size_t *value, unsigned limit) {
    SERIALIZE();
    if (limit >= COUNT_OF(limits))
        return report(UNSUPPORTED_LIMIT);
    *value = limits[limit];
    return SUCCESS;
}

// What follows changes only speed, or speaks to a profiler.

ENTRY(cudaSetDeviceFlags, unsigned flags) {
    SERIALIZE();
    device_flags = flags;
    return SUCCESS;
}

ENTRY(cudaGetDeviceFlags, unsigned *flags) {
    SERIALIZE();
    *flags = device_flags;
    return SUCCESS;
}

ENTRY(cudaDeviceSetCacheConfig, int preference) {
    SERIALIZE();
    cache_preference = preference;
    return SUCCESS;
}

ENTRY(cudaDeviceGetCacheConfig, int *preference) {
    SERIALIZE();
    *preference = cache_preference;
    return SUCCESS;
}

ENTRY(cudaDeviceSetSharedMemConfig, void) {
    return SUCCESS;
}

ENTRY(cudaCtxResetPersistingL2Cache, void) {
    return SUCCESS;
}

ENTRY(cudaProfilerStart, void) {
    return SUCCESS;
}

ENTRY(cudaProfilerStop, void) {
    return SUCCESS;
}

ALSO_KNOWN_AS(cudaThreadExit, cudaDeviceReset);
ALSO_KNOWN_AS(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig);
ALSO_KNOWN_AS(cudaThreadGetLimit, cudaDeviceGetLimit);
ALSO_KNOWN_AS(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
ALSO_KNOWN_AS(cudaThreadSetLimit, cudaDeviceSetLimit);
ALSO_KNOWN_AS(cudaThreadSynchronize, cudaDeviceSynchronize);
