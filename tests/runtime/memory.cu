// Each kind of memory, and copies and fills of each shape.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/host.h"

static void check_linear() {
    int *values = zeroed(4), host[4] = {1, 2, 3, 4};
    SUCCEEDS(cudaMemcpy(values + 1, host, 3 * sizeof(int), cudaMemcpyHostToDevice));
    SUCCEEDS(cudaMemcpyAsync(values, values + 3, sizeof(int), cudaMemcpyDeviceToDevice));
    SUCCEEDS(append_digit(values, 5, 0, 4));
    SUCCEEDS(cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost));
    assert(host[0] == 35 && host[1] == 15 && host[2] == 25 && host[3] == 35);

    FAILS(cudaMemcpy(values + 1, host, sizeof host, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(host, host, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(values, host, 4, (cudaMemcpyKind)9), cudaErrorInvalidMemcpyDirection);
    FAILS(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
    FAILS(cudaFree(values + 1), cudaErrorInvalidValue);
    SUCCEEDS(cudaMemcpy(0, 0, 0, cudaMemcpyHostToDevice));
    SUCCEEDS(cudaFree(values));
    FAILS(cudaFree(values), cudaErrorInvalidValue);
    FAILS(cudaMalloc(&values, (size_t)1 << 50), cudaErrorMemoryAllocation);
}

static void check_box() {
    cudaPitchedPtr box;
    SUCCEEDS(cudaMalloc3D(&box, make_cudaExtent(5, 4, 3)));
    SUCCEEDS(cudaMemset3D(box, '.', make_cudaExtent(5, 4, 3)));
    char letters[] = "abcdefgh", slice[21] = "";
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(letters, 2, 2, 2);
    copy.dstPtr = box;
    copy.dstPos = make_cudaPos(3, 1, 1);
    copy.extent = make_cudaExtent(2, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    SUCCEEDS(cudaMemcpy3D(&copy));
    SUCCEEDS(cudaMemcpy2D(slice, 5, (char *)box.ptr + 8 * box.pitch, box.pitch, 5, 4,
                          cudaMemcpyDeviceToHost));
    assert(!strcmp(slice, "........ef...gh....."));
    FAILS(cudaMemcpy2D(slice, 4, box.ptr, box.pitch, 5, 4, cudaMemcpyDefault),
          cudaErrorInvalidPitchValue);
}

static cudaMemoryType type_of(const void *pointer) {
    cudaPointerAttributes attributes;
    SUCCEEDS(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void check_shared_with_host() {
    static int own = 3;
    int *managed, *pinned, *mapped;
    SUCCEEDS(cudaMallocManaged(&managed, sizeof(int)));
    SUCCEEDS(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
    assert(type_of(&own) == cudaMemoryTypeUnregistered &&
           type_of(zeroed(1)) == cudaMemoryTypeDevice);
    SUCCEEDS(cudaHostRegister(&own, sizeof own, cudaHostRegisterMapped));
    FAILS(cudaHostRegister(&own, sizeof own, 0), cudaErrorHostMemoryAlreadyRegistered);
    SUCCEEDS(cudaHostGetDevicePointer(&mapped, &own, 0));
    assert(type_of(managed) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);
    *managed = 1;
    *pinned = 2;
    int *kinds[] = {managed, pinned, mapped};
    for (int *value : kinds)
        SUCCEEDS(append_digit(value, 9));
    SUCCEEDS(cudaDeviceSynchronize());
    assert(*managed == 19 && *pinned == 29 && own == 39);
    FAILS(cudaFree(pinned), cudaErrorInvalidValue);
    SUCCEEDS(cudaFreeHost(pinned));
    SUCCEEDS(cudaHostUnregister(&own));
    FAILS(cudaHostUnregister(&own), cudaErrorHostMemoryNotRegistered);
}

int main(int, char **arguments) {
    load(arguments);
    check_linear();
    check_box();
    check_shared_with_host();
}
