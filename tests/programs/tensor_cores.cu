// A half-precision matrix product in inline PTX: asynchronous copies, ldmatrix and mma.
// REQUIRES: nvcc
// RUN: %support/check_program %s -arch=sm_80
#include "../support/harness.cuh"

#include <cuda_fp16.h>

const int TILE = 64, DEPTH = 16, STAGES = 2, THREADS = 128, PITCH = DEPTH + 8;

__device__ __forceinline__ uint32_t shared_address(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

__device__ __forceinline__ void copy_16_bytes(void *to, const void *from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from));
}

template <int PENDING> __device__ __forceinline__ void commit_and_wait() {
    asm volatile("cp.async.commit_group;\ncp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

struct Fragment {
    uint32_t words[4];

    __device__ void load(const half *row) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(shared_address(row)));
    }
};

__device__ __forceinline__ void multiply_add(float (&sums)[4], const Fragment &a,
                                             const uint32_t *b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]), "r"(b[0]),
                   "r"(b[1]));
}

// B is stored by columns. Each warp owns 16 rows of the block's tile.
__global__ void __launch_bounds__(THREADS) hgemm(float *c, const half *a, const half *b, int n) {
    __shared__ __align__(16) half a_tile[STAGES][TILE][PITCH], b_tile[STAGES][TILE][PITCH];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    auto fetch = [&](int step) {
        int row = threadIdx.x / 2, offset = threadIdx.x % 2 * 8, k = step * DEPTH + offset;
        copy_16_bytes(&a_tile[step % STAGES][row][offset], a + (blockIdx.y * TILE + row) * n + k);
        copy_16_bytes(&b_tile[step % STAGES][row][offset], b + (blockIdx.x * TILE + row) * n + k);
    };

    float sums[TILE / 8][4] = {};
    fetch(0);
    commit_and_wait<1>();
    for (int step = 0; step < n / DEPTH; step++) {
        if (step + 1 < n / DEPTH)
            fetch(step + 1);
        commit_and_wait<1>();
        __syncthreads();
        Fragment left, right;
        left.load(&a_tile[step % STAGES][warp * 16 + lane % 16][lane / 16 * 8]);
#pragma unroll
        for (int pair = 0; pair < TILE / 16; pair++) {
            right.load(&b_tile[step % STAGES][pair * 16 + lane / 16 * 8 + lane % 8][lane & 8]);
            multiply_add(sums[2 * pair], left, right.words);
            multiply_add(sums[2 * pair + 1], left, right.words + 2);
        }
        __syncthreads();
    }

    c += (blockIdx.y * TILE + warp * 16 + lane / 4) * n + blockIdx.x * TILE + lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < TILE / 8; i++) {
        *(float2 *)&c[i * 8] = make_float2(sums[i][0], sums[i][1]);
        *(float2 *)&c[8 * n + i * 8] = make_float2(sums[i][2], sums[i][3]);
    }
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int n = sized(64, 384, 4096);
    auto small = [](int) { return (float)(random_below(15) - 7); }; // So that every sum is exact.
    Buffer<half> a(n * n, small), b(n * n, small);
    Buffer<float> c(n * n);
    run("hgemm",
        [&] { hgemm<<<dim3(n / TILE, n / TILE), THREADS>>>(c.device, a.device, b.device, n); });
    expect_equal("hgemm", c, [&](int i) {
        return sum_over(n,
                        [&](int k) { return (float)a[i / n * n + k] * (float)b[i % n * n + k]; });
    });
    return finish();
}
