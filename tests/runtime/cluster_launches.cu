// A launch's cluster comes from its attribute or its kernel, and has 8 blocks unless 16 are
// allowed.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t
#include "Inputs/host.h"

static const char text[] = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry any(.param .u64 result) {
    .reg .b32 r; .reg .b64 p;
    mov.u32 r, %cluster_nctarank; ld.param.u64 p, [result]; red.global.max.u32 [p], r; ret;
}
.visible .entry pairs(.param .u64 result) .explicitcluster .reqnctapercluster 2, 1, 1 { ret; }
)";

static cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
static cudaLaunchConfig_t configuration = {48, 32, 0, 0, &attribute, 1};
static int *result;

static cudaError_t launch(const char *name, unsigned blocks) {
    attribute.val.clusterDim = {blocks, 1, 1};
    configuration.numAttrs = blocks != 0;
    void *arguments[] = {&result};
    SUCCEEDS(cudaMemset(result, 0, sizeof *result));
    return cudaLaunchKernelExC(&configuration, kernel(name), arguments);
}

int main() {
    SUCCEEDS(cudaLibraryLoadData(&library, text, 0, 0, 0, 0, 0, 0));
    const void *any = kernel("any"), *pairs = kernel("pairs");
    result = zeroed(1);
    int count;
    SUCCEEDS(launch("any", 8));
    assert(read(result) == 8);
    SUCCEEDS(cudaOccupancyMaxActiveClusters(&count, any, &configuration));
    assert(count == 16 * 32 / 8);
    FAILS(launch("any", 5), cudaErrorInvalidClusterSize);
    FAILS(launch("any", 16), cudaErrorInvalidClusterSize);
    SUCCEEDS(cudaFuncSetAttribute(any, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SUCCEEDS(launch("any", 16));
    SUCCEEDS(cudaOccupancyMaxPotentialClusterSize(&count, any, &configuration));
    assert(read(result) == 16 && count == 16);

    SUCCEEDS(cudaFuncSetAttribute(any, cudaFuncAttributeRequiredClusterWidth, 3));
    FAILS(launch("any", 0), cudaErrorInvalidClusterSize);
    SUCCEEDS(cudaFuncSetAttribute(any, cudaFuncAttributeRequiredClusterHeight, 1));
    SUCCEEDS(cudaFuncSetAttribute(any, cudaFuncAttributeRequiredClusterDepth, 1));
    SUCCEEDS(launch("any", 0));
    assert(read(result) == 3);

    cudaFuncAttributes attributes;
    SUCCEEDS(cudaFuncGetAttributes(&attributes, pairs));
    assert(attributes.requiredClusterWidth == 2 && attributes.clusterDimMustBeSet);
    SUCCEEDS(launch("pairs", 0));
    FAILS(launch("pairs", 4), cudaErrorInvalidClusterSize);
    FAILS(cudaFuncSetAttribute(pairs, cudaFuncAttributeRequiredClusterWidth, 4),
          cudaErrorNotPermitted);
}
