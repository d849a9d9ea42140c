// What gfec predeclares, in words that clang-tidy accepts for the host. Functions need nothing,
// since C lets them be called undeclared, but for those that return a vector.
#pragma once

#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __block_size__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))

// PTX's constraints are not the host's. In `asm volatile(...)` only the second word is a call.
#define asm(...) asm("")
#define volatile(...) ("")

#define INLINE static inline
#include "targ_info/include/types.h"

#include "targ_info/include/runtime.h"

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

dim3 __clusterDim(void), __clusterIdx(void), __clusterRelativeBlockIdx(void),
    __clusterGridDimInClusters(void);

#define __ldg(address) (*(address))
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldcv __ldg
#define __ldlu __ldg
