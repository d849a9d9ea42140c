// Virtual memory: neighbours are one range, mappings alias, and only what is granted is allowed.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
// RUN: not ptxsim %t %S/Inputs/kernels.ptx read-only 2>&1 | FileCheck %s --check-prefix=READ-ONLY
// RUN: not ptxsim %t %S/Inputs/kernels.ptx no-access 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not ptxsim %t %S/Inputs/kernels.ptx unmapped 2>&1 | FileCheck %s --check-prefix=ABSENT
// READ-ONLY: illegal address: write of 4 bytes {{.*}} read-only
// ABSENT: illegal address: read of 4 bytes
#include "Inputs/driver.h"

static CUmemAllocationProp properties = {
    CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};

static CUresult grant(CUdeviceptr address, size_t size,
                      CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE) {
    CUmemAccessDesc access = {properties.location, flags};
    return cuMemSetAccess(address, size, &access, 1);
}

static size_t free_bytes() {
    size_t available, total;
    OK(cuMemGetInfo(&available, &total));
    return available;
}

int main(int count, char **arguments) {
    start(arguments);
    size_t granule, reserved = (size_t)32 << 30, before = free_bytes();
    CUdeviceptr base;
    CUmemGenericAllocationHandle first, second, again;
    OK(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    OK(cuMemAddressReserve(&base, reserved, 0, 0, 0));
    GIVES(cuMemCreate(&first, granule + 4096, &properties, 0), INVALID_VALUE);
    GIVES(cuMemCreate(&first, reserved, &properties, 0), OUT_OF_MEMORY);
    OK(cuMemCreate(&first, granule, &properties, 0));
    OK(cuMemCreate(&second, 2 * granule, &properties, 0));

    // The range grows, as a pool does, and keeps its contents.
    OK(cuMemMap(base, granule, 0, first, 0));
    GIVES(cuMemsetD32(base, 1, 1), INVALID_VALUE);
    OK(grant(base, granule));
    CUdeviceptr seam = base + granule;
    OK(cuMemsetD32(seam - 4, 1, 1));
    OK(append(seam - 4, 2));
    GIVES(cuMemMap(base, granule, 0, second, 0), INVALID_VALUE);
    GIVES(grant(base, 3 * granule), INVALID_VALUE);
    OK(cuMemMap(seam, 2 * granule, 0, second, 0));
    OK(cuMemRelease(second));
    OK(grant(seam, 2 * granule));
    OK(cuMemsetD32(seam, 5, 1));
    OK(append(seam - 4, 3, 0, 2));
    int pair[2];
    OK(cuMemcpyDtoH(pair, seam - 4, sizeof pair));
    assert(pair[0] == 123 && pair[1] == 53 && free_bytes() == before - 3 * granule);

    CUdeviceptr alias = base + 8 * granule;
    OK(cuMemRetainAllocationHandle(&again, (void *)(seam + 100)));
    assert(again == second);
    OK(cuMemMap(alias, granule, 0, again, 0));
    OK(cuMemRelease(again));
    OK(grant(alias, granule, CU_MEM_ACCESS_FLAGS_PROT_READ));
    unsigned long long flags;
    OK(cuMemGetAccess(&flags, &properties.location, alias));
    assert(value_at(alias) == 53 && flags == CU_MEM_ACCESS_FLAGS_PROT_READ);

    if (count > 2) {
        if (!strcmp(arguments[2], "no-access"))
            OK(grant(alias, granule, CU_MEM_ACCESS_FLAGS_PROT_NONE));
        if (!strcmp(arguments[2], "unmapped"))
            OK(cuMemUnmap(alias, granule));
        OK(append(alias, 1));
        return cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS;
    }

    GIVES(cuMemUnmap(seam, granule), INVALID_VALUE);
    GIVES(cuMemAddressFree(base, reserved), INVALID_VALUE);
    OK(cuMemUnmap(base, 3 * granule));
    assert(value_at(alias) == 53);
    OK(cuMemUnmap(alias, granule));
    OK(cuMemRelease(first));
    OK(cuMemAddressFree(base, reserved));
    assert(free_bytes() == before);
}
