// Copies, fills, pointers, pools and textures through the driver API.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/driver.h"

static void check_copies() {
    CUdeviceptr plane;
    size_t pitch;
    GIVES(cuMemAlloc(&plane, 0), INVALID_VALUE);
    OK(cuMemAllocPitch(&plane, &pitch, 8, 3, 4));
    OK(cuMemsetD2D16(plane, pitch, 0x0102, 4, 3));
    GIVES(cuMemsetD32(plane + 2, 0, 1), INVALID_VALUE);
    int source[2][2] = {{1, 2}, {3, 4}};
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = source, copy.srcPitch = 8;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = plane, copy.dstPitch = pitch;
    copy.srcXInBytes = 4, copy.dstY = 1, copy.WidthInBytes = 4, copy.Height = 2;
    OK(cuMemcpy2D(&copy));
    assert(value_at(plane) == 0x01020102 && value_at(plane + pitch + 4) == 0x01020102);
    assert(value_at(plane + pitch) == 2 && value_at(plane + 2 * pitch) == 4);
    copy.dstY = 2;
    GIVES(cuMemcpy2D(&copy), INVALID_VALUE);
    GIVES(cuMemcpyHtoD((CUdeviceptr)source, source, 4), INVALID_VALUE);
}

static void check_pointers() {
    CUdeviceptr device = zeros(10), start;
    size_t size;
    OK(cuMemGetAddressRange(&start, &size, device + 12));
    assert(start == device && size == 40);
    void *host, *seen;
    unsigned type;
    CUcontext owner;
    OK(cuMemAllocHost(&host, 4));
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_CONTEXT,
                                   CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *answers[] = {&type, &owner, &seen};
    OK(cuPointerGetAttributes(3, asked, answers, (CUdeviceptr)host));
    assert(type == CU_MEMORYTYPE_HOST && owner == context && seen == host);
    OK(cuPointerGetAttributes(3, asked, answers, device));
    assert(type == CU_MEMORYTYPE_DEVICE && !seen);
    OK(cuPointerGetAttributes(3, asked, answers, (CUdeviceptr)&size));
    assert(!type && !owner);
    GIVES(cuPointerGetAttribute(&type, asked[0], (CUdeviceptr)&size), INVALID_VALUE);
}

static void check_pools() {
    CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE, properties.maxSize = 1000;
    CUmemoryPool pool;
    CUdeviceptr first, second;
    cuuint64_t used, most;
    OK(cuMemPoolCreate(&pool, &properties));
    OK(cuDeviceSetMemPool(0, pool));
    OK(cuMemAllocAsync(&first, 600, 0));
    GIVES(cuMemAllocFromPoolAsync(&second, 600, pool, 0), OUT_OF_MEMORY);
    OK(cuMemAllocFromPoolAsync(&second, 100, pool, 0));
    OK(cuMemFreeAsync(first, 0));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &most));
    assert(used == 100 && most == 700);
    OK(cuMemPoolDestroy(pool));
    OK(cuMemAllocAsync(&first, 2000, 0));
}

// Without CU_TRSF_READ_AS_INTEGER, the byte 51 is read as 51 / 255.
static void check_texture() {
    CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1}, seen;
    unsigned char texels[] = {0, 0, 51, 0};
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
    OK(cuArrayCreate(&resource.res.array.hArray, &shape));
    OK(cuArrayGetDescriptor(&seen, resource.res.array.hArray));
    assert(!memcmp(&seen, &shape, sizeof shape));
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = 2;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = resource.res.array.hArray;
    copy.WidthInBytes = copy.Height = 2;
    OK(cuMemcpy2D(&copy));

    CUDA_TEXTURE_DESC sampling = {};
    CUtexObject texture;
    OK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    CUdeviceptr result = zeros(1);
    float x = 0.5, y = 1.5, texel;
    void *arguments[] = {&result, &texture, &x, &y};
    OK(cuLaunchKernel(function("fetch"), 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
    OK(cuMemcpyDtoH(&texel, result, sizeof texel));
    assert(texel == 0.2f);
    OK(cuTexObjectDestroy(texture));
}

int main(int, char **arguments) {
    start(arguments);
    check_copies();
    check_pointers();
    check_pools();
    check_texture();
}
