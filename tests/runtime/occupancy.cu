// A kernel's attributes, its occupancy, and the limits that follow for launches.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/host.h"

int main(int, char **arguments) {
    load(arguments);
    const void *bounded = kernel("bounded");
    cudaFuncAttributes attributes;
    SUCCEEDS(cudaFuncGetAttributes(&attributes, bounded));
    assert(attributes.sharedSizeBytes == 20000 && attributes.maxThreadsPerBlock == 128);
    assert(attributes.ptxVersion == 75 && attributes.maxDynamicSharedSizeBytes == 49152 - 20000);

    int blocks, multiprocessors;
    SUCCEEDS(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("append_digit"), 300, 0));
    assert(blocks == 2048 / 320);
    SUCCEEDS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 32, 0));
    assert(blocks == 228 * 1024 / (20096 + 1024));

    SUCCEEDS(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    SUCCEEDS(cudaLaunchCooperativeKernel(bounded, blocks * multiprocessors, 32, nullptr));
    FAILS(cudaLaunchCooperativeKernel(bounded, blocks * multiprocessors + 1, 32, nullptr),
          cudaErrorCooperativeLaunchTooLarge);

    FAILS(cudaLaunchKernel(bounded, 1, 32, nullptr, 40000, 0), cudaErrorInvalidValue);
    SUCCEEDS(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 40000));
    SUCCEEDS(cudaLaunchKernel(bounded, 1, 32, nullptr, 40000, 0));
    FAILS(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 * 1024),
          cudaErrorInvalidValue);
}
