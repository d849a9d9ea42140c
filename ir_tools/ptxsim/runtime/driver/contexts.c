// Initialization, the device, and contexts.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

#include <stdio.h>

enum { CONTEXT_FLAGS = 0xff, CONTEXT_API_VERSION = 3020 };

ENTRY(cuInit, unsigned flags) {
    LOCK();
    is_driver_initialized |= !flags;
    return flags ? INVALID_VALUE : SUCCESS;
}

ENTRY(cuDriverGetVersion, int *version) {
    return ANSWER(version, DRIVER_VERSION);
}

// The device

ENTRY(cuDeviceGet, int *device, int ordinal) {
    return ON_DEVICE(ordinal, ANSWER(device, 0));
}

ENTRY(cuDeviceGetCount, int *count) {
    return AFTER_INIT(ANSWER(count, 1));
}

static Status write_name(char *name, int size) {
    if (!name || size <= 0)
        return INVALID_VALUE;
    snprintf(name, size, DEVICE_NAME);
    return SUCCESS;
}

ENTRY(cuDeviceGetName, char *name, int size, int device) {
    return ON_DEVICE(device, write_name(name, size));
}

typedef struct {
    char bytes[UUID_BYTES];
} Uuid;

ENTRY(cuDeviceGetUuid_v2, Uuid *uuid, int device) {
    return ON_DEVICE(device, ANSWER(uuid, (Uuid){DEVICE_UUID}));
}

// Only Windows has these.
ENTRY(cuDeviceGetLuid, void) {
    return AFTER_INIT(NOT_SUPPORTED);
}

ENTRY(cuDeviceTotalMem_v2, size_t *bytes, int device) {
    return ON_DEVICE(device, ANSWER(bytes, DEVICE_MEMORY_BYTES));
}

ENTRY(cuDeviceGetAttribute, int *value, int attribute, int device) {
    return AFTER_INIT(value ? cudaDeviceGetAttribute(value, attribute, device) : INVALID_VALUE);
}

ENTRY(cuDeviceComputeCapability, int *major, int *minor, int device) {
    return ON_DEVICE(device, ANSWER(major, DEVICE_ARCHITECTURE / 10)
                                 ?: ANSWER(minor, DEVICE_ARCHITECTURE % 10));
}

ENTRY(cuDeviceGetTexture1DLinearMaxWidth, size_t *texels, ArrayFormat format, unsigned channels,
      int device) {
    ChannelFormat texel = channels_of((TexelFormat){format, channels});
    return AFTER_INIT(cudaDeviceGetTexture1DLinearMaxWidth(texels, &texel, device));
}

ENTRY(cuDeviceGetExecAffinitySupport, int *is_supported, int type, int device) {
    return ON_DEVICE(device, type ? INVALID_VALUE : ANSWER(is_supported, false));
}

ENTRY(cuDeviceGetPCIBusId, char *text, int size, int device) {
    return AFTER_INIT(cudaDeviceGetPCIBusId(text, size, device));
}

ENTRY(cuDeviceGetByPCIBusId, int *device, const char *text) {
    return AFTER_INIT(cudaDeviceGetByPCIBusId(device, text));
}

ENTRY(cuDeviceCanAccessPeer, int *can_access, int device, int peer) {
    return ON_DEVICE(device | peer, ANSWER(can_access, false));
}

ENTRY(cuDeviceGetP2PAttribute, void) {
    return AFTER_INIT(INVALID_DEVICE);
}

// The primary context

static Status retain_primary(Context **context) {
    if (!context)
        return INVALID_VALUE;
    primary_context.retain_count++;
    primary_context.is_active = true;
    *context = &primary_context;
    return SUCCESS;
}

ENTRY(cuDevicePrimaryCtxRetain, Context **context, int device) {
    return ON_DEVICE(device, retain_primary(context));
}

static Status release_primary(void) {
    if (!primary_context.retain_count)
        return INVALID_CONTEXT;
    if (!--primary_context.retain_count)
        clear_context(&primary_context);
    return SUCCESS;
}

ENTRY(cuDevicePrimaryCtxRelease_v2, int device) {
    return ON_DEVICE(device, release_primary());
}

ENTRY(cuDevicePrimaryCtxReset_v2, int device) {
    return ON_DEVICE(device, cudaDeviceReset());
}

static Status set_flags(Context *context, unsigned flags) {
    return flags & ~CONTEXT_FLAGS ? INVALID_VALUE : ANSWER(&context->flags, flags);
}

ENTRY(cuDevicePrimaryCtxSetFlags_v2, int device, unsigned flags) {
    return ON_DEVICE(device, set_flags(&primary_context, flags));
}

ENTRY(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *is_active) {
    return ON_DEVICE(device, ANSWER(flags, primary_context.flags)
                                 ?: ANSWER(is_active, primary_context.is_active));
}

// Other contexts, and the thread's stack of them

static Status create_context(Context **context, unsigned flags) {
    if (!context || flags & ~CONTEXT_FLAGS)
        return INVALID_VALUE;
    *context = handle_create(CONTEXT_HANDLE, sizeof(Context));
    **context = (Context){.flags = flags, .is_active = true};
    push_context(*context);
    return SUCCESS;
}

ENTRY(cuCtxCreate_v2, Context **context, unsigned flags, int device) {
    return ON_DEVICE(device, create_context(context, flags));
}

ENTRY(cuCtxCreate_v3, Context **context, const void *affinities, int count, unsigned flags,
      int device) {
    return affinities && count ? NOT_SUPPORTED : cuCtxCreate_v2(context, flags, device);
}

ENTRY(cuCtxCreate_v4, Context **context, const ContextParameters *parameters, unsigned flags,
      int device) {
    bool is_special = parameters && (parameters->affinity_count || parameters->graphics);
    return is_special ? NOT_SUPPORTED : cuCtxCreate_v2(context, flags, device);
}

static Status destroy_context(Context *context) {
    if (handle_destroy(CONTEXT_HANDLE, context))
        return context ? INVALID_CONTEXT : INVALID_VALUE;
    clear_context(context);
    if (current_context() == context)
        pop_context();
    return SUCCESS;
}

ENTRY(cuCtxDestroy_v2, Context *context) {
    return AFTER_INIT(destroy_context(context));
}

static Status check_context(const Context *context) {
    bool exists = context == &primary_context || handle_is(CONTEXT_HANDLE, context);
    return exists ? SUCCESS : INVALID_CONTEXT;
}

static Status make_current(Context *context, bool replaces_top) {
    if (context && check_context(context))
        return INVALID_CONTEXT;
    if (replaces_top)
        pop_context();
    if (context)
        push_context(context);
    return SUCCESS;
}

ENTRY(cuCtxPushCurrent_v2, Context *context) {
    return AFTER_INIT(context ? make_current(context, false) : INVALID_VALUE);
}

ENTRY(cuCtxSetCurrent, Context *context) {
    return AFTER_INIT(make_current(context, true));
}

static Status pop_current(Context **popped) {
    Context *context = pop_context();
    if (popped)
        *popped = context;
    return context ? SUCCESS : INVALID_CONTEXT;
}

ENTRY(cuCtxPopCurrent_v2, Context **popped) {
    return AFTER_INIT(pop_current(popped));
}

ENTRY(cuCtxGetCurrent, Context **context) {
    return AFTER_INIT(ANSWER(context, current_context()));
}

// Calls that take a context, where null means the current one.

static const Context *or_current(const Context *context) {
    return context ? context : current_context();
}

#define FOR_CONTEXT(context, call) AFTER_INIT(check_context(or_current(context)) ?: (call))

ENTRY(cuCtxGetDevice_v2, int *device, const Context *context) {
    return FOR_CONTEXT(context, ANSWER(device, 0));
}

ENTRY(cuCtxGetId, const Context *context, uint64_t *id) {
    return FOR_CONTEXT(context, ANSWER(id, (uintptr_t)or_current(context)));
}

ENTRY(cuCtxGetApiVersion, const Context *context, unsigned *version) {
    return FOR_CONTEXT(context, ANSWER(version, CONTEXT_API_VERSION));
}

ENTRY(cuCtxSynchronize_v2, const Context *context) {
    return FOR_CONTEXT(context, synchronize());
}

ENTRY(cuCtxRecordEvent, const Context *context, Event *event) {
    return FOR_CONTEXT(context, cudaEventRecord(event, NULL));
}

ENTRY(cuCtxWaitEvent, const Context *context, const Event *event) {
    return FOR_CONTEXT(context, cudaStreamWaitEvent(NULL, event));
}

// The current context

ENTRY(cuCtxGetDevice, int *device) {
    return IN_CONTEXT(ANSWER(device, 0));
}

ENTRY(cuCtxSynchronize, void) {
    return IN_CONTEXT(synchronize());
}

ENTRY(cuCtxGetFlags, unsigned *flags) {
    return IN_CONTEXT(ANSWER(flags, current_context()->flags));
}

ENTRY(cuCtxSetFlags, unsigned flags) {
    return IN_CONTEXT(set_flags(current_context(), flags));
}

ENTRY(cuCtxSetLimit, unsigned limit, size_t value) {
    return IN_CONTEXT(cudaDeviceSetLimit(limit, value));
}

ENTRY(cuCtxGetLimit, size_t *value, unsigned limit) {
    return IN_CONTEXT(cudaDeviceGetLimit(value, limit));
}

ENTRY(cuCtxSetCacheConfig, int preference) {
    return IN_CONTEXT(cudaDeviceSetCacheConfig(preference));
}

ENTRY(cuCtxGetCacheConfig, int *preference) {
    return IN_CONTEXT(cudaDeviceGetCacheConfig(preference));
}

ENTRY(cuCtxGetSharedMemConfig, int *bank_size) {
    return IN_CONTEXT(cudaDeviceGetSharedMemConfig(bank_size));
}

ENTRY(cuCtxGetStreamPriorityRange, int *lowest, int *highest) {
    return IN_CONTEXT(cudaDeviceGetStreamPriorityRange(lowest, highest));
}

// This and its other names change only speed, or speak to a profiler.
ENTRY(cuCtxResetPersistingL2Cache, void) {
    return IN_CONTEXT(SUCCESS);
}

ALSO_KNOWN_AS(cuCtxSetSharedMemConfig, cuCtxResetPersistingL2Cache);
ALSO_KNOWN_AS(cuProfilerStart, cuCtxResetPersistingL2Cache);
ALSO_KNOWN_AS(cuProfilerStop, cuCtxResetPersistingL2Cache);

ALSO_KNOWN_AS(cuCtxCreate, cuCtxCreate_v2);
ALSO_KNOWN_AS(cuCtxDestroy, cuCtxDestroy_v2);
ALSO_KNOWN_AS(cuCtxPopCurrent, cuCtxPopCurrent_v2);
ALSO_KNOWN_AS(cuCtxPushCurrent, cuCtxPushCurrent_v2);
ALSO_KNOWN_AS(cuDeviceGetUuid, cuDeviceGetUuid_v2);
ALSO_KNOWN_AS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2);
ALSO_KNOWN_AS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2);
ALSO_KNOWN_AS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2);
