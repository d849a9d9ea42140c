// A warp-specialized matrix product. A producer warp brings tiles with tensor copies, and shares B
// with the other block of its cluster. A warpgroup multiplies them with wgmma, one stage behind.
// REQUIRES: nvcc
// RUN: NEWER_TARGETS= %support/check_program %s -arch=compute_90a -code=compute_90a,sm_90a
#include "Inputs/hopper.cuh"

const int TILE_M = 64, TILE_N = 16, DEPTH = 32, STAGES = 3, CLUSTER = 2, GROUP = 128;

struct Storage {
    float a[STAGES][TILE_M * DEPTH], b[STAGES][TILE_N * DEPTH], result[TILE_M][TILE_N];
    Mbarrier full[STAGES], empty[STAGES];
};

// K-major with the 128-byte swizzle, in groups of 8 rows that are 1,024 bytes apart.
__device__ uint64_t describe(const float *tile) {
    return (shared_address(tile) & 0x3ffff) >> 4 | 1 << 16 | 64ull << 32 | 1ull << 62;
}

__device__ void produce(Storage &storage, const CUtensorMap *a, const CUtensorMap *b, int steps) {
    int b_row = blockIdx.x % CLUSTER * TILE_N / CLUSTER;
    for (int step = 0; step < steps; step++) {
        int stage = step % STAGES;
        storage.empty[stage].wait(step / STAGES % 2 ^ 1);
        storage.full[stage].arrive_expecting(sizeof storage.a[0] + sizeof storage.b[0]);
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(storage.a[stage])),
                     "l"(a), "r"(step * DEPTH), "r"(blockIdx.x * TILE_M),
                     "r"(storage.full[stage].address())
                     : "memory");
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(
                         shared_address(storage.b[stage] + b_row * DEPTH)),
                     "l"(b), "r"(step * DEPTH), "r"(blockIdx.y * TILE_N + b_row),
                     "r"(storage.full[stage].address()), "h"((uint16_t)3)
                     : "memory");
    }
}

#define SUMS(d)                                                                                    \
    "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])

__device__ void consume(Storage &storage, const CUtensorMap *c, int steps) {
    float sums[8] = {};
    for (int step = 0; step < steps; step++) {
        int stage = step % STAGES;
        storage.full[stage].wait(step / STAGES % 2);
        asm volatile("wgmma.fence.sync.aligned;" : SUMS(sums)::"memory");
        for (int k = 0; k < DEPTH; k += 8)
            asm volatile("wgmma.mma_async.sync.aligned.m64n16k8.f32.tf32.tf32 "
                         "{%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1;"
                         : SUMS(sums)
                         : "l"(describe(storage.a[stage] + k)),
                           "l"(describe(storage.b[stage] + k)));
        asm volatile("wgmma.commit_group.sync.aligned;\n"
                     "wgmma.wait_group.sync.aligned 1;" ::
                         : "memory");
        if (step && threadIdx.x < CLUSTER)
            storage.empty[(step - 1) % STAGES].arrive_in_block(threadIdx.x);
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS(sums)::"memory");

    int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    for (int index = 0; index < 8; index++)
        storage.result[row + index / 2 % 2 * 8][column + index / 4 * 8 + index % 2] = sums[index];
    fence_async_proxy();
    asm volatile("bar.sync 1, %0;" ::"n"(GROUP) : "memory");
    if (threadIdx.x == 0) {
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                     :
                     : "l"(c), "r"(blockIdx.y * TILE_N), "r"(blockIdx.x * TILE_M),
                       "r"(shared_address(storage.result))
                     : "memory");
        finish_bulk_stores();
    }
}

__global__ void __cluster_dims__(CLUSTER) __maxnreg__(128)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             const __grid_constant__ CUtensorMap c, int steps) {
    __shared__ __align__(1024) Storage storage;
    if (threadIdx.x < STAGES) {
        storage.full[threadIdx.x].initialize(1);
        storage.empty[threadIdx.x].initialize(CLUSTER);
    }
    sync_cluster();
    if (threadIdx.x < GROUP) {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 192;");
        consume(storage, &c, steps);
    } else {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 64;");
        if (threadIdx.x == GROUP)
            produce(storage, &a, &b, steps);
    }
    sync_cluster();
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int m = 200, n = 28, k = 236; // No tile divides them, so the copies must clip.
    auto small_integer = [](size_t) { return (float)random_below(17) - 8; };
    Buffer<float> a(m * k, small_integer), b(n * k, small_integer), c(m * n);
    CUtensorMap a_map = matrix_map(CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, a.device, 4 * k, k, m, DEPTH,
                                   TILE_M, CU_TENSOR_MAP_SWIZZLE_128B);
    CUtensorMap b_map = matrix_map(CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, b.device, 4 * k, k, n, DEPTH,
                                   TILE_N / CLUSTER, CU_TENSOR_MAP_SWIZZLE_128B);
    CUtensorMap c_map = matrix_map(CU_TENSOR_MAP_DATA_TYPE_FLOAT32, c.device, 4 * n, n, m, TILE_N,
                                   TILE_M, CU_TENSOR_MAP_SWIZZLE_NONE);
    dim3 grid(blocks_for(m, TILE_M), blocks_for(n, TILE_N));
    run("multiply",
        [&] { multiply<<<grid, 2 * GROUP>>>(a_map, b_map, c_map, blocks_for(k, DEPTH)); });
    expect_equal("product", c, [&](size_t index) {
        return sum_over(k, [&](int i) { return a[index / n * k + i] * b[index % n * k + i]; });
    });
    return finish();
}
