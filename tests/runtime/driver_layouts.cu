// The driver's declarations agree with the toolkit's. Each function that cuda.h declares is
// exported, and is the one that cuGetProcAddress finds.
// REQUIRES: nvcc
// RUN: cpp -P '%toolkit/include/cuda.h' | tr '\n' ' ' > %t.header
// RUN: grep -oP 'CUresult +\Kcu\w+(?= *\()' %t.header | sed -E 's/((cu[[:alnum:]]+).*)/FUNCTION(\1, \2)/' > %t.inc
// RUN: grep -oP 'CUDA_ERROR_\w+' %t.header | sed 's/.*/STATUS(&)/' >> %t.inc
// RUN: %build_host -DDECLARED='"%t.inc"'
// RUN: ptxsim %t
#include "Inputs/driver.h"
#include "ir_tools/ptxsim/runtime/driver/abi.h"

#include <dlfcn.h>
#include <stdio.h>

#define SAME_SIZE(Ours, Theirs) static_assert(sizeof(Ours) == sizeof(Theirs), #Ours)
#define SAME_PLACE(Ours, ours, Theirs, theirs)                                                     \
    static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs), #ours)
#define SAME_VALUE(ours, theirs) static_assert((int)(ours) == (int)(theirs), #ours)

SAME_VALUE(IN_UNIFIED, CU_MEMORYTYPE_UNIFIED);
SAME_VALUE(S32_FORMAT, CU_AD_FORMAT_SIGNED_INT32);
SAME_VALUE(F16_FORMAT, CU_AD_FORMAT_HALF);
SAME_VALUE(IS_SEAMLESS_CUBEMAP, CU_TRSF_SEAMLESS_CUBEMAP);
SAME_VALUE(POINTER_DECOMPRESSES, CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE);
SAME_VALUE(ERROR_LOG_SIZE_OPTION, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
SAME_VALUE(FATBIN_INPUT, CU_JIT_INPUT_FATBINARY);
SAME_VALUE(WAIT_NOR, CU_STREAM_WAIT_VALUE_NOR);
SAME_VALUE(SYMBOL_TOO_NEW, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
SAME_VALUE(CLUSTER_POLICY_ATTRIBUTE, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
SAME_VALUE(ARGUMENT_SIZE_EXTRA, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);

SAME_SIZE(ContextParameters, CUctxCreateParams);
SAME_SIZE(PlaneCopy, CUDA_MEMCPY2D);
SAME_PLACE(PlaneCopy, destination.array, CUDA_MEMCPY2D, dstArray);
SAME_SIZE(BoxCopy, CUDA_MEMCPY3D);
SAME_SIZE(BoxCopy, CUDA_MEMCPY3D_PEER);
SAME_PLACE(BoxCopy, destination.pitch, CUDA_MEMCPY3D, dstPitch);
SAME_SIZE(DriverLaunch, CUlaunchConfig);
SAME_SIZE(LaunchAttribute, CUlaunchAttribute);
SAME_SIZE(KernelNode, CUDA_KERNEL_NODE_PARAMS);
SAME_SIZE(FillParameters, CUDA_MEMSET_NODE_PARAMS);
SAME_SIZE(PlaneDescriptor, CUDA_ARRAY_DESCRIPTOR);
SAME_PLACE(BoxDescriptor, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
SAME_PLACE(DriverResource, width, CUDA_RESOURCE_DESC, res.linear.sizeInBytes);
SAME_PLACE(DriverResource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
SAME_SIZE(DriverSampling, CUDA_TEXTURE_DESC);
SAME_PLACE(DriverSampling, border_color, CUDA_TEXTURE_DESC, borderColor);
SAME_SIZE(MemoryProperties, CUmemAllocationProp);
SAME_SIZE(AccessRight, CUmemAccessDesc);

static CUdriverProcAddressQueryResult outcome;

static void *find(const char *name, int version) {
    void *function = &outcome;
    OK(cuGetProcAddress(name, &function, version, CU_GET_PROC_ADDRESS_DEFAULT, &outcome));
    return function;
}

static int checked;

// cuda.h may declare two forms of a function. The lookup gives the later.
static void check_function(const char *symbol, const char *plain) {
    char later[100];
    snprintf(later, sizeof later, "%s_v2", symbol);
    void *found = find(plain, 13000);
    assert(found && (found == dlsym(RTLD_DEFAULT, symbol) || found == dlsym(RTLD_DEFAULT, later)));
    checked++;
}

static void check_status(CUresult status, const char *expected) {
    const char *name, *description;
    OK(cuGetErrorName(status, &name));
    OK(cuGetErrorString(status, &description));
    assert(!strcmp(name, expected) && *description);
}

int main() {
#define FUNCTION(symbol, plain) check_function(#symbol, #plain);
#define STATUS(name) check_status(name, #name);
#ifdef DECLARED
#include DECLARED
#endif
    assert(checked > 400);
    assert(find("cuCtxCreate", 12000) == dlsym(RTLD_DEFAULT, "cuCtxCreate_v3"));
    assert(!find("cuLibraryLoadData", 11080));
    assert(outcome == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    assert(!find("cuMem", 13000) && outcome == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    void *function;
    GIVES(cuGetProcAddress("cuInit", &function, 14000, 0, nullptr), INVALID_VALUE);
}
