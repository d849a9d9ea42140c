// For programs that check themselves on the device and on the host.
#pragma once

#include <assert.h>
#include <stdio.h>

template <typename T> T *managed(size_t count = 1) {
    T *memory;
    assert(cudaMallocManaged(&memory, count * sizeof(T)) == cudaSuccess);
    memset((void *)memory, 0, count * sizeof(T));
    return memory;
}

inline void wait_for_device() {
    assert(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
}
