// Virtual memory: neighbours are one range, mappings alias, and only what is granted is allowed.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim --jobs 3 %t %S/Inputs/kernels.ptx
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

// to[block + 1] = from[block] + 1, after enough work that the grid is worth sharing among cores.
static const char counting[] = R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry count_on(.param .u64 to, .param .u64 from)
{
    .reg .pred %p;
    .reg .b32 %r<3>;
    .reg .b64 %rd<2>;
    mov.u32 %r0, 0;
WORK:
    add.u32 %r0, %r0, 1;
    setp.lt.u32 %p, %r0, 100;
    @%p bra WORK;
    ld.param.u64 %rd0, [to];
    ld.param.u64 %rd1, [from];
    mov.u32 %r1, %ctaid.x;
    mad.wide.u32 %rd0, %r1, 4, %rd0;
    mad.wide.u32 %rd1, %r1, 4, %rd1;
    ld.u32 %r2, [%rd1];
    add.u32 %r2, %r2, 1;
    st.u32 [%rd0+4], %r2;
    ret;
})";

// Each block stores one more than the block before it did, which it reads through the other
// address.
static void count_through_alias(CUdeviceptr values, CUdeviceptr alias) {
    enum { BLOCKS = 2000 };
    void *arguments[] = {&values, &alias};
    OK(cuMemsetD32(values, 0, BLOCKS + 1));
    CUmodule own;
    CUfunction count_on;
    OK(cuModuleLoadData(&own, counting));
    OK(cuModuleGetFunction(&count_on, own, "count_on"));
    OK(cuLaunchKernel(count_on, BLOCKS, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
    assert(value_at(values + 4 * BLOCKS) == BLOCKS);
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
    count_through_alias(seam + 4, alias + 4);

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
