// Arrays, and texture objects over them and over pitched memory.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/host.h"

static float fetch(const cudaResourceDesc &resource, const cudaTextureDesc &sampling, float x,
                   float y) {
    cudaTextureObject_t texture;
    float *result;
    SUCCEEDS(cudaMallocManaged(&result, sizeof *result));
    SUCCEEDS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    void *arguments[] = {&result, &texture, &x, &y};
    SUCCEEDS(cudaLaunchKernel(kernel("fetch"), 1, 1, arguments, 0, 0));
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaDestroyTextureObject(texture));
    return *result;
}

int main(int, char **arguments) {
    load(arguments);
    const float texels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    const size_t row = sizeof texels[0];
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    SUCCEEDS(cudaMallocArray(&array, &format, 4, 2));
    SUCCEEDS(cudaMemcpy2DToArray(array, 0, 0, texels, row, row, 2, cudaMemcpyHostToDevice));
    FAILS(cudaMemcpy2DToArray(array, 4, 0, texels, row, row, 1, cudaMemcpyHostToDevice),
          cudaErrorInvalidValue);

    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    resource.res.array.array = array;
    assert(fetch(resource, sampling, 5.5f, 0) == 4); // Wrapping needs normalized coordinates.
    sampling.normalizedCoords = 1;
    assert(fetch(resource, sampling, 1.3f, 0.7f) == 6);

    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {nullptr, format, 4, 2, 0};
    auto &pitched = resource.res.pitch2D;
    SUCCEEDS(cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, row, 2));
    SUCCEEDS(cudaMemcpy2DFromArray(pitched.devPtr, pitched.pitchInBytes, array, 0, 0, row, 2,
                                   cudaMemcpyDeviceToDevice));
    sampling.filterMode = cudaFilterModeLinear;
    assert(fetch(resource, sampling, 0.5f, 0.5f) == 4.5f);

    cudaTextureObject_t texture;
    pitched.desc = cudaCreateChannelDesc<int>();
    FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr),
          cudaErrorInvalidFilterSetting);
    const cudaChannelFormatDesc three = {8, 8, 8, 0, cudaChannelFormatKindUnsigned};
    FAILS(cudaMallocArray(&array, &three, 4, 2), cudaErrorInvalidChannelDescriptor);

    cudaMipmappedArray_t mipmap;
    cudaExtent extent;
    SUCCEEDS(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 2, 0), 9));
    SUCCEEDS(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
    SUCCEEDS(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
    assert(extent.width == 2 && extent.height == 1 && extent.depth == 0);
    FAILS(cudaGetMipmappedArrayLevel(&array, mipmap, 4), cudaErrorInvalidValue);
}
