// Choosing, limiting and resetting the one device.
#include "ir_tools/ptxsim/runtime/runtime.h"

#include <stdio.h>
#include <string.h>

enum { STACK_LIMIT = 0, HEAP_LIMIT = 2, FOUR_BYTE_BANKS = 1 };

// By cudaLimit: stack, printf buffer, heap, two for device-side launches, and two for the cache.
// The engine keeps the first.
static size_t limits[] = {0, 1 << 20, 8 << 20, 2, 2048, 64, 0};
static int cache_preference;

static Status check_device(int device) {
    LOCK();
    is_driver_initialized = true;
    return report(device ? INVALID_DEVICE : SUCCESS);
}

ENTRY(cudaGetDeviceCount, int *count) {
    *count = 1;
    return check_device(0);
}

ENTRY(cudaGetDevice, int *device) {
    *device = 0;
    return check_device(0);
}

ENTRY(cudaChooseDevice, int *device) {
    return cudaGetDevice(device);
}

ENTRY(cudaSetDevice, int device) {
    LOCK();
    if (!device) {
        pop_context();
        push_context(&primary_context);
        ensure_context();
    }
    return check_device(device);
}

ENTRY(cudaInitDevice, int device) {
    SERIALIZE();
    return check_device(device);
}

ENTRY(cudaSetValidDevices, const int *devices, int count) {
    for (int index = 0; index < count; index++)
        if (devices[index])
            return report(INVALID_DEVICE);
    return SUCCESS;
}

ENTRY(cudaDeviceGetPCIBusId, char *text, int size, int device) {
    if (!text || size <= 0)
        return report(INVALID_VALUE);
    snprintf(text, size, "0000:00:00.0");
    return check_device(device);
}

// The forms are domain:bus:device.function, domain:bus:device and bus:device.function. Every
// number of ours is zero.
ENTRY(cudaDeviceGetByPCIBusId, int *device, const char *text) {
    if (!device || !text || !strchr(text, ':') || text[strspn(text, "0123456789abcdefABCDEF:.")])
        return report(INVALID_VALUE);
    *device = 0;
    return check_device(text[strspn(text, "0:.")] != 0);
}

ENTRY(cudaDeviceGetTexture1DLinearMaxWidth, size_t *texels, const ChannelFormat *format,
      int device) {
    if (!texels || !format || !texel_bytes(format))
        return report(INVALID_VALUE);
    *texels = MAX_LINEAR_TEXELS;
    return check_device(device);
}

// The one device has no peer.

ENTRY(cudaDeviceEnablePeerAccess, void) {
    return report(INVALID_DEVICE);
}

ENTRY(cudaDeviceDisablePeerAccess, int peer) {
    return report(peer ? INVALID_DEVICE : PEER_NOT_ENABLED);
}

ENTRY(cudaDeviceGetP2PAttribute, void) {
    return report(INVALID_DEVICE);
}

ENTRY(cudaDeviceCanAccessPeer, int *can_access, int device, int peer) {
    *can_access = 0;
    return check_device(device | peer);
}

ENTRY(cudaDeviceSynchronize, void) {
    return synchronize();
}

ENTRY(cudaDeviceReset, void) {
    LOCK();
    clear_context(&primary_context);
    return SUCCESS;
}

ENTRY(cudaDriverGetVersion, int *version) {
    *version = DRIVER_VERSION;
    return SUCCESS;
}

ENTRY(cudaDeviceSetLimit, unsigned limit, size_t value) {
    SERIALIZE();
    if (limit >= COUNT_OF(limits))
        return report(UNSUPPORTED_LIMIT);
    if (limit == STACK_LIMIT && value > SIM_MAX_STACK_BYTES)
        return report(INVALID_VALUE);
    limits[limit] = value;
    if (limit == STACK_LIMIT)
        sim_set_stack_limit(value);
    if (limit == HEAP_LIMIT)
        sim_set_heap_limit(value);
    return SUCCESS;
}

ENTRY(cudaDeviceGetLimit, size_t *value, unsigned limit) {
    SERIALIZE();
    if (limit >= COUNT_OF(limits))
        return report(UNSUPPORTED_LIMIT);
    *value = limit == STACK_LIMIT ? sim_stack_limit() : limits[limit];
    return SUCCESS;
}

// What follows changes only speed, or speaks to a profiler.

ENTRY(cudaSetDeviceFlags, unsigned flags) {
    SERIALIZE();
    current_context()->flags = flags;
    return SUCCESS;
}

ENTRY(cudaGetDeviceFlags, unsigned *flags) {
    SERIALIZE();
    *flags = current_context()->flags;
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

ENTRY(cudaDeviceGetSharedMemConfig, int *bank_size) {
    *bank_size = FOUR_BYTE_BANKS;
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
