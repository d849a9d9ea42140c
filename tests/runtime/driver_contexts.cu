// The driver API needs cuInit and a context, and a context's end takes what it owns with it.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/driver.h"

#include <cuda_runtime_api.h>
#include <pthread.h>

static void *look_from_another_thread(void *) {
    CUcontext current;
    CUdeviceptr memory;
    OK(cuCtxGetCurrent(&current));
    assert(!current);
    GIVES(cuMemAlloc(&memory, 4), INVALID_CONTEXT);
    return nullptr;
}

static void check_device() {
    int number;
    char text[32];
    size_t bytes;
    GIVES(cuDeviceGet(&number, 1), INVALID_DEVICE);
    OK(cuDeviceGetName(text, 4, 0));
    assert(!strcmp(text, "ptx"));
    OK(cuDeviceTotalMem(&bytes, 0));
    assert(bytes == (size_t)8 << 30);
    OK(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
    assert(number == 1);
    OK(cuDeviceGetPCIBusId(text, sizeof text, 0));
    OK(cuDeviceGetByPCIBusId(&number, text));
    assert(number == 0);
    GIVES(cuDeviceGetByPCIBusId(&number, "0000:3b:00.0"), INVALID_DEVICE);
    GIVES(cuDeviceGetByPCIBusId(&number, "first"), INVALID_VALUE);
}

static void check_own_context(char **arguments) {
    CUdeviceptr kept = zeros(1);
    CUcontext own, current;
    CUstream stream;
    OK(cuCtxCreate(&own, nullptr, 0, 0));
    OK(cuModuleLoad(&module, arguments[1]));
    OK(cuStreamCreate(&stream, 0));
    CUdeviceptr lost = zeros(1);
    CUfunction kernel = function("bounded");
    OK(cuCtxPopCurrent(&current));
    assert(current == own);
    OK(cuStreamGetCtx(stream, &current));
    assert(current == own);
    OK(cuCtxPushCurrent(own));

    OK(cuCtxDestroy(own));
    OK(cuCtxGetCurrent(&current));
    assert(current == context && value_at(kept) == 0);
    GIVES(cuMemFree(lost), INVALID_VALUE);
    GIVES(cuStreamSynchronize(stream), INVALID_HANDLE);
    GIVES(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr), INVALID_HANDLE);
    GIVES(cuCtxSetCurrent(own), INVALID_CONTEXT);
}

// The runtime selects and resets the primary context, and leaves the others alone.
static void check_runtime(char **arguments) {
    CUcontext own, current;
    CUdeviceptr counter;
    OK(cuCtxCreate(&own, nullptr, 0, 0));
    OK(cuModuleLoad(&module, arguments[1]));
    OK(cuModuleGetGlobal(&counter, nullptr, module, "counter"));
    OK(append(counter, 1));
    OK(cuCtxPushCurrent(own));
    assert(!cudaSetDevice(0) && !cudaDeviceReset());
    OK(cuCtxPopCurrent(&current));
    assert(current == context && value_at(counter) == 71);
}

int main(int, char **arguments) {
    int count, is_active;
    unsigned flags;
    const char *text;
    CUdeviceptr memory;
    GIVES(cuDeviceGetCount(&count), NOT_INITIALIZED);
    GIVES(cuInit(1), INVALID_VALUE);
    OK(cuInit(0));
    check_device();
    GIVES(cuMemAlloc(&memory, 4), INVALID_CONTEXT);
    GIVES(cuStreamSynchronize(0), INVALID_CONTEXT);
    OK(cuGetErrorName(CUDA_ERROR_INVALID_CONTEXT, &text));
    assert(!strcmp(text, "CUDA_ERROR_INVALID_CONTEXT"));
    GIVES(cuGetErrorString((CUresult)998, &text), INVALID_VALUE);
    assert(!text);

    start(arguments);
    pthread_t thread;
    pthread_create(&thread, nullptr, look_from_another_thread, nullptr);
    pthread_join(thread, nullptr);
    check_own_context(arguments);

    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    assert(!is_active);
    GIVES(cuMemAlloc(&memory, 4), CONTEXT_IS_DESTROYED);
    GIVES(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT);
    check_runtime(arguments);
}
