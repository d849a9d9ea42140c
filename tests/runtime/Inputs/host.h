// For host programs that drive the kernels in kernels.ptx, whose path is their argument.
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <string.h>

#define SUCCEEDS(call) assert((call) == cudaSuccess)
#define FAILS(call, error) assert((call) == (error) && cudaGetLastError() == (error))

static cudaLibrary_t library;

static inline void load(char **arguments) {
    SUCCEEDS(cudaLibraryLoadFromFile(&library, arguments[1], 0, 0, 0, 0, 0, 0));
}

static inline const void *kernel(const char *name) {
    cudaKernel_t handle;
    SUCCEEDS(cudaLibraryGetKernel(&handle, library, name));
    return handle;
}

static inline cudaError_t append_digit(int *values, int digit, cudaStream_t stream = 0,
                                       int threads = 1) {
    void *arguments[] = {&values, &digit};
    return cudaLaunchKernel(kernel("append_digit"), 1, threads, arguments, 0, stream);
}

static inline int read(const int *value) {
    int copy;
    SUCCEEDS(cudaMemcpy(&copy, value, sizeof copy, cudaMemcpyDefault));
    return copy;
}

static inline int *zeroed(int count) {
    int *values;
    SUCCEEDS(cudaMalloc(&values, count * sizeof(int)));
    SUCCEEDS(cudaMemset(values, 0, count * sizeof(int)));
    return values;
}
