// C = A x B', in halves with float sums, as in the experiment of GASS (Yan et al., PPoPP 2022). A
// block takes TILE rows of A and of B, 32 columns at a time. While it multiplies one slice, the
// next is on its way through registers into the other half of shared memory.

const int DEPTH = 32, PITCH = DEPTH + 8, THREADS = 128, CHUNK = 8;
typedef unsigned short Half;

__device__ __forceinline__ void load_fragment(unsigned (&words)[4], const Half *row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"((unsigned)__cvta_generic_to_shared(row)));
}

__device__ __forceinline__ void multiply_add(float (&sums)[4], const unsigned *a,
                                             const unsigned *b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// Each of four warps has a quarter of the tile.
template <int TILE>
__device__ __forceinline__ void multiply(const Half *a, const Half *b, float *c, int m, int n,
                                         int k) {
    const int SIDE = TILE / 2, STRIDE = THREADS / (DEPTH / CHUNK), LOADS = TILE / STRIDE;
    __shared__ __align__(16) Half tiles[2][2][TILE][PITCH];
    const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * SIDE;
    const int left = threadIdx.x / 32 % 2 * SIDE;
    const int row = threadIdx.x / 4, column = threadIdx.x % 4 * CHUNK;
    const int a_row = blockIdx.y * TILE + row, b_row = blockIdx.x * TILE + row;

    uint4 next[2][LOADS] = {};
    auto fetch = [&](int start) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            if (start + column < k && a_row + i * STRIDE < m)
                next[0][i] = *(const uint4 *)&a[(a_row + i * STRIDE) * k + start + column];
            if (start + column < k && b_row + i * STRIDE < n)
                next[1][i] = *(const uint4 *)&b[(b_row + i * STRIDE) * k + start + column];
        }
    };
    auto stash = [&](int half) {
#pragma unroll
        for (int i = 0; i < 2 * LOADS; i++)
            *(uint4 *)&tiles[half][i % 2][row + i / 2 * STRIDE][column] = next[i % 2][i / 2];
        __syncthreads();
    };

    float sums[SIDE / 16][SIDE / 8][4] = {};
    fetch(0);
    stash(0);
#pragma unroll 1
    for (int start = 0, half = 0; start < k; start += DEPTH, half ^= 1) {
        fetch(start + DEPTH);
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16) {
            unsigned rows[SIDE / 16][4], columns[SIDE / 16][4];
#pragma unroll
            for (int i = 0; i < SIDE / 16; i++) {
                load_fragment(rows[i],
                              &tiles[half][0][top + i * 16 + lane % 16][step + lane / 16 * 8]);
                load_fragment(
                    columns[i],
                    &tiles[half][1][left + i * 16 + lane / 16 * 8 + lane % 8][step + (lane & 8)]);
            }
#pragma unroll
            for (int i = 0; i < SIDE / 16; i++)
#pragma unroll
                for (int j = 0; j < SIDE / 8; j++)
                    multiply_add(sums[i][j], rows[i], columns[j / 2] + j % 2 * 2);
        }
        stash(half ^ 1);
    }

    c += (blockIdx.y * TILE + top + lane / 4) * n + blockIdx.x * TILE + left + lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < SIDE / 8; i++)
#pragma unroll
        for (int j = 0; j < SIDE / 8; j++)
            *(float2 *)&c[i * 8 * n + j * 8] =
                make_float2(sums[i / 2][j][i % 2 * 2], sums[i / 2][j][i % 2 * 2 + 1]);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    gemm(const Half *a, const Half *b, float *c, int m, int n, int k) {
    multiply<TILE_SIZE>(a, b, c, m, n, k);
}
