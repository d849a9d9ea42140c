// The stand-in's declarations agree with the toolkit's, and it exports all that they declare.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t
// RUN: cpp -P -I'%toolkit/include' '%toolkit/include/cuda_runtime_api.h' | grep -oP '(cudaError_t|char\*) +\Kcuda\w+' | sort -u > %t.declared
// RUN: grep -q cudaMalloc %t.declared
// RUN: nm -D %build/lib/nvopencc/ptxsim/libcudart.so.13 | grep -oP ' [Ti] \K\w+' | sort > %t.exported
// RUN: comm -23 %t.declared %t.exported | count 0
#include "Inputs/host.h"
#include "ir_tools/ptxsim/runtime/abi.h"

#define SAME_SIZE(Ours, Theirs) static_assert(sizeof(Ours) == sizeof(Theirs), #Ours)
#define SAME_PLACE(Ours, ours, Theirs, theirs)                                                     \
    static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs), #ours)
#define SAME_VALUE(ours, theirs, ...) static_assert((int)(ours) == (int)(theirs), #ours);

STATUSES(SAME_VALUE)
SAME_VALUE(INFER_DIRECTION, cudaMemcpyDefault)
SAME_VALUE(MANAGED_MEMORY, cudaMemoryTypeManaged)
SAME_VALUE(MAX_DYNAMIC_SHARED_ATTRIBUTE, cudaFuncAttributeMaxDynamicSharedMemorySize)
SAME_VALUE(SHARED_CARVEOUT_ATTRIBUTE, cudaFuncAttributePreferredSharedMemoryCarveout)
SAME_VALUE(CLUSTER_POLICY_ATTRIBUTE, cudaFuncAttributeClusterSchedulingPolicyPreference)
SAME_VALUE(MOST_USED_BYTES, cudaMemPoolAttrUsedMemHigh)
SAME_VALUE(COOPERATIVE_LAUNCH_ATTRIBUTE, cudaLaunchAttributeCooperative)
SAME_VALUE(CLUSTER_LAUNCH_ATTRIBUTE, cudaLaunchAttributeClusterDimension)
SAME_VALUE(PROGRAMMATIC_EVENT_LAUNCH_ATTRIBUTE, cudaLaunchAttributeProgrammaticEvent)
SAME_VALUE(COMPLETION_EVENT_LAUNCH_ATTRIBUTE, cudaLaunchAttributeLaunchCompletionEvent)
SAME_VALUE(LAYERED_ARRAY, cudaArrayLayered)
SAME_VALUE(CUBEMAP_ARRAY, cudaArrayCubemap)
SAME_VALUE(PITCHED_RESOURCE, cudaResourceTypePitch2D)
SAME_VALUE(NODE_TYPE_CHANGED, cudaGraphExecUpdateErrorNodeTypeChanged)
SAME_VALUE(CUDART_VERSION < 13000 ? DEVICE_PROPERTIES_BYTES_12 : DEVICE_PROPERTIES_BYTES,
           sizeof(cudaDeviceProp))

SAME_SIZE(CopyParameters, cudaMemcpy3DParms);
SAME_PLACE(CopyParameters, destination.memory.height, cudaMemcpy3DParms, dstPtr.ysize);
SAME_PLACE(CopyParameters, direction, cudaMemcpy3DParms, kind);
SAME_SIZE(FillParameters, cudaMemsetParams);
SAME_SIZE(KernelParameters, cudaKernelNodeParams);
SAME_SIZE(HostParameters, cudaHostNodeParams);
SAME_SIZE(UpdateResult, cudaGraphExecUpdateResultInfo);
SAME_PLACE(PointerAttributes, host_pointer, cudaPointerAttributes, hostPointer);
SAME_SIZE(FunctionAttributes, cudaFuncAttributes);
SAME_PLACE(FunctionAttributes, shared_carveout, cudaFuncAttributes, preferredShmemCarveout);
SAME_PLACE(FunctionAttributes, allows_large_clusters, cudaFuncAttributes,
           nonPortableClusterSizeAllowed);
SAME_PLACE(MemoryProperties, limit, cudaMemPoolProps, maxSize);
SAME_SIZE(AccessRight, cudaMemAccessDesc);
SAME_SIZE(LaunchAttribute, cudaLaunchAttribute);
SAME_PLACE(LaunchAttribute, cluster, cudaLaunchAttribute, val.clusterDim);
SAME_SIZE(LaunchConfiguration, cudaLaunchConfig_t);
SAME_PLACE(Resource, width, cudaResourceDesc, res.linear.sizeInBytes);
SAME_PLACE(Resource, pitch, cudaResourceDesc, res.pitch2D.pitchInBytes);
SAME_SIZE(Sampling, cudaTextureDesc);
SAME_PLACE(Sampling, max_level, cudaTextureDesc, maxMipmapLevelClamp);

static size_t attribute(cudaDeviceAttr which) {
    int value;
    SUCCEEDS(cudaDeviceGetAttribute(&value, which, 0));
    assert(value);
    return value;
}

// The members are laid out one after another, so a slip would move all the later ones.
int main() {
    cudaDeviceProp device;
    SUCCEEDS(cudaGetDeviceProperties(&device, 0));
    assert(!strcmp(device.name, "ptxsim") && device.major == 9 && device.warpSize == 32);
    assert(device.totalGlobalMem == (size_t)8 << 30 && device.maxThreadsDim[2] == 64);
    assert((size_t)device.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
    assert((size_t)device.maxTexture2DLinear[2] == attribute(cudaDevAttrMaxTexture2DLinearPitch));
    assert((size_t)device.maxSurfaceCubemapLayered[1] ==
           attribute(cudaDevAttrMaxSurfaceCubemapLayeredLayers));
    assert((size_t)device.l2CacheSize == attribute(cudaDevAttrL2CacheSize));
    assert(device.sharedMemPerMultiprocessor ==
           attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));
    assert(device.sharedMemPerBlockOptin == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    assert(device.reservedSharedMemPerBlock == attribute(cudaDevAttrReservedSharedMemoryPerBlock));
    assert(device.managedMemory && device.cooperativeLaunch && device.memoryPoolsSupported);
    assert(!device.integrated && !device.pageableMemoryAccess && device.clusterLaunch);
}
