// What the Hopper programs share: tensor maps on the host, and mbarrier objects on the device.
#pragma once

#include "../../support/harness.cuh"

#include <cuda.h>

#define DRIVER(name) ((decltype(&name))driver_function(#name))

inline void *driver_function(const char *name) {
    void *function = nullptr;
    CUDA_CHECK(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
    return function;
}

inline CUtensorMap matrix_map(CUtensorMapDataType type, void *address, unsigned row_bytes,
                              unsigned columns, unsigned rows, unsigned box_columns,
                              unsigned box_rows, CUtensorMapSwizzle swizzle) {
    CUtensorMap map;
    cuuint64_t sizes[] = {columns, rows}, strides[] = {row_bytes};
    cuuint32_t box[] = {box_columns, box_rows}, steps[] = {1, 1};
    CUresult result = DRIVER(cuTensorMapEncodeTiled)(
        &map, type, 2, address, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    expect("a matrix's map is encoded", result == CUDA_SUCCESS);
    return map;
}

__device__ inline uint32_t shared_address(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

__device__ inline uint32_t in_block(const void *pointer, unsigned rank) {
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(shared_address(pointer)), "r"(rank));
    return address;
}

__device__ inline void fence_async_proxy() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void sync_cluster() {
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

__device__ inline void finish_bulk_stores() {
    asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;" ::: "memory");
}

struct Mbarrier {
    uint64_t object;

    __device__ uint32_t address() const {
        return shared_address(&object);
    }
    __device__ void initialize(unsigned count) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(count) : "memory");
    }
    __device__ void arrive_expecting(unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address()),
                     "r"(bytes)
                     : "memory");
    }
    __device__ void arrive_in_block(unsigned rank) {
        asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(
                         in_block(&object, rank))
                     : "memory");
    }
    __device__ void wait(unsigned parity) {
        for (unsigned is_over = 0; !is_over;)
            asm volatile("{ .reg .pred p;\n"
                         "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, p; }"
                         : "=r"(is_over)
                         : "r"(address()), "r"(parity)
                         : "memory");
    }
};
