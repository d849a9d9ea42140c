// Texture and surface objects: fetches, filtering, address modes and layers.
// REQUIRES: nvcc
// RUN: env RUN_SASS= %support/check_program %s
#include "../support/harness.cuh"

__global__ void gather(int *output, cudaTextureObject_t pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int2 pair = tex1Dfetch<int2>(pairs, i ^ 5);
    output[i] = pair.x - pair.y;
}

// Samples at the texels' corners, so that each result is the mean of four.
__global__ void resample(float *output, cudaTextureObject_t image, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    output[y * side + x] = tex2D<float>(image, (float)x / side, (float)y / side);
}

__global__ void brightness(float *output, cudaTextureObject_t layers, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    float4 colour = tex2DLayered<float4>(layers, x - 0.5f, y + 0.5f, y & 1);
    output[y * side + x] = colour.x + 2 * colour.y + 3 * colour.z + 4 * colour.w;
}

__global__ void square_in_place(cudaSurfaceObject_t surface) {
    int x = (blockIdx.x * blockDim.x + threadIdx.x) * sizeof(float), y = blockIdx.y;
    float value = surf2Dread<float>(surface, x, y);
    surf2Dwrite(value * value, surface, x, y);
}

template <typename Texel>
cudaResourceDesc make_array(void *texels, int side, int layers, unsigned flags) {
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    CUDA_CHECK(cudaMalloc3DArray(&resource.res.array.array, &format,
                                 make_cudaExtent(side, side, layers), flags));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels, side * sizeof(Texel), side, side);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(side, side, max(layers, 1));
    copy.kind = cudaMemcpyHostToDevice;
    CUDA_CHECK(cudaMemcpy3D(&copy));
    return resource;
}

static cudaTextureObject_t make_texture(const cudaResourceDesc &resource,
                                        const cudaTextureDesc &sampling) {
    cudaTextureObject_t texture;
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static void check_linear(int count) {
    Buffer<int> pairs(2 * count, below(1000)), output(count);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {pairs.device, cudaCreateChannelDesc<int2>(), pairs.memory.bytes};
    cudaTextureObject_t texture = make_texture(resource, {});
    run("gather", [&] { gather<<<count / 32, 32>>>(output.device, texture); });
    expect_equal("gather", output,
                 [&](int i) { return pairs[2 * (i ^ 5)] - pairs[2 * (i ^ 5) + 1]; });
}

static void check_image(int side) {
    const dim3 grid(side / 32, side);
    Buffer<float> image(side * side, uniform()), output(side * side);
    cudaResourceDesc resource = make_array<float>(image.host, side, 0, cudaArraySurfaceLoadStore);
    cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeClamp}, cudaFilterModeLinear};
    sampling.normalizedCoords = 1;
    cudaTextureObject_t texture = make_texture(resource, sampling);
    run("resample", [&] { resample<<<grid, 32>>>(output.device, texture, side); });
    expect_near("resample", output, 1e-5, [&](int i) {
        return sum_over(
                   4,
                   [&](int k) {
                       return image[max(i / side - k / 2, 0) * side + (i + side - k % 2) % side];
                   }) /
               4;
    });

    cudaSurfaceObject_t surface;
    CUDA_CHECK(cudaCreateSurfaceObject(&surface, &resource));
    square_in_place<<<grid, 32>>>(surface);
    const size_t row = side * sizeof(float);
    CUDA_CHECK(cudaMemcpy2DFromArray(output.device, row, resource.res.array.array, 0, 0, row, side,
                                     cudaMemcpyDeviceToDevice));
    expect_equal("squares", output, [&](int i) { return image[i] * image[i]; });
}

static void check_layers(int side) {
    Buffer<unsigned char> colours(2 * 4 * side * side, below(256));
    Buffer<float> output(side * side);
    cudaTextureDesc sampling = {
        {cudaAddressModeBorder}, cudaFilterModePoint, cudaReadModeNormalizedFloat};
    cudaTextureObject_t texture =
        make_texture(make_array<uchar4>(colours.host, side, 2, cudaArrayLayered), sampling);
    run("brightness",
        [&] { brightness<<<dim3(side / 32, side), 32>>>(output.device, texture, side); });
    expect_near("brightness", output, 1e-5, [&](int i) {
        int left = i / side % 2 * side * side + i - 1;
        return i % side
                   ? sum_over(4, [&](int k) { return (k + 1) * colours[4 * left + k] / 255.0; })
                   : 0;
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int side = sized(32, 128, 4096);
    check_linear(side * side);
    check_image(side);
    check_layers(side);
    return finish();
}
