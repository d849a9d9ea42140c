// For host programs that run the kernels in kernels.ptx through the driver API.
#pragma once

#include <assert.h>
#include <cuda.h>
#include <initializer_list>
#include <string.h>

#define OK(call) assert((call) == CUDA_SUCCESS)
#define GIVES(call, error) assert((call) == CUDA_ERROR_##error)

static CUcontext context;
static CUmodule module;

static inline void start(char **arguments) {
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuModuleLoad(&module, arguments[1]));
}

static inline CUfunction function(const char *name) {
    CUfunction handle;
    OK(cuModuleGetFunction(&handle, module, name));
    return handle;
}

static inline CUresult append(CUdeviceptr values, int digit, CUstream stream = 0, int threads = 1) {
    void *arguments[] = {&values, &digit};
    return cuLaunchKernel(function("append_digit"), 1, 1, 1, threads, 1, 1, 0, stream, arguments,
                          nullptr);
}

static inline int value_at(CUdeviceptr address) {
    int value;
    OK(cuMemcpyDtoH(&value, address, sizeof value));
    return value;
}

static inline CUdeviceptr zeros(int count) {
    CUdeviceptr values;
    OK(cuMemAlloc(&values, count * sizeof(int)));
    OK(cuMemsetD32(values, 0, count));
    return values;
}
