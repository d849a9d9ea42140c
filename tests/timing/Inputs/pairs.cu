// Textbook kernels beside their improved forms. Each figure is the slower one's time over the
// faster one's. No one has published them for these very kernels, so the ranges are wide: they
// hold what such pairs commonly give on recent GPUs, and what counting sectors and passes predicts.
#include "known.cuh"

__global__ void copy(float *to, const float *from, int stride) {
    size_t first = (size_t)blockIdx.x * blockDim.x * 4 + threadIdx.x;
    float values[4];
    for (int part = 0; part < 4; part++)
        values[part] = from[(first + part * blockDim.x) * stride];
    for (int part = 0; part < 4; part++)
        to[(first + part * blockDim.x) * stride] = values[part];
}

void compare_copies() {
    int blocks = device.multiProcessorCount * (is_full_size ? 128 : 32);
    size_t count = (size_t)blocks * 1024 * 32;
    float *from = allocate_zeros<float>(count), *to = allocate_zeros<float>(count);
    auto time = [&](int stride) {
        return seconds_of([&] { copy<<<blocks, 256>>>(to, from, stride); });
    };
    double coalesced = time(1);
    expect_between("copy: stride 2 / coalesced", time(2) / coalesced, 1.7, 3);
    expect_between("copy: stride 8 / coalesced", time(8) / coalesced, 6, 12);
    expect_between("copy: stride 32 / coalesced", time(32) / coalesced, 8, 32);
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
}

const int TILE = 32, ROWS = 8;

__global__ void transpose_naive(float *__restrict__ to, const float *__restrict__ from, int n) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        to[x * n + y + row] = from[(y + row) * n + x];
}

template <int PADDING>
__global__ void transpose_tiled(float *__restrict__ to, const float *__restrict__ from, int n) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = blockIdx.x * TILE, y = blockIdx.y * TILE;
    for (int row = 0; row < TILE; row += ROWS)
        tile[threadIdx.y + row][threadIdx.x] = from[(y + threadIdx.y + row) * n + x + threadIdx.x];
    __syncthreads();
    for (int row = 0; row < TILE; row += ROWS)
        to[(x + threadIdx.y + row) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y + row];
}

void compare_transposes() {
    int n = is_full_size ? 8192 : 384;
    float *from = allocate_zeros<float>(n * n), *to = allocate_zeros<float>(n * n);
    auto time = [&](auto kernel) {
        return seconds_of(
            [&] { kernel<<<dim3(n / TILE, n / TILE), dim3(TILE, ROWS)>>>(to, from, n); });
    };
    double padded = time(transpose_tiled<1>);
    expect_between("transpose: naive / padded tiles", time(transpose_naive) / padded, 2, 6);
    expect_between("transpose: tiles / padded tiles", time(transpose_tiled<0>) / padded, 1.2, 2.2);
}

const int THREADS = 256;

// The classic series. Each step keeps the earlier ones' gains.
enum Step { DIVERGENT, CONFLICTING, SEQUENTIAL, ADDS_ON_LOAD, SHUFFLES, MANY_PER_THREAD };

__host__ __device__ constexpr int per_thread(Step step) {
    return step == MANY_PER_THREAD ? 16 : step >= ADDS_ON_LOAD ? 2 : 1;
}

template <Step STEP> __global__ void reduce(int *sums, const int *values) {
    __shared__ int partial[THREADS];
    unsigned thread = threadIdx.x;
    int sum = 0;
    for (int part = 0; part < per_thread(STEP); part++)
        sum += values[(blockIdx.x * per_thread(STEP) + part) * blockDim.x + thread];
    partial[thread] = sum;
    __syncthreads();
    if (STEP <= CONFLICTING) {
        for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
            unsigned index = STEP == DIVERGENT ? thread : 2 * distance * thread;
            if (STEP == DIVERGENT ? thread % (2 * distance) == 0 : index < blockDim.x)
                partial[index] += partial[index + distance];
            __syncthreads();
        }
    } else {
        unsigned last = STEP >= SHUFFLES ? 32 : 1;
        for (unsigned distance = blockDim.x / 2; distance >= last; distance /= 2) {
            if (thread < distance)
                partial[thread] += partial[thread + distance];
            __syncthreads();
        }
    }
    if (thread >= 32)
        return;
    sum = partial[thread];
    for (int distance = 16; STEP >= SHUFFLES && distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (thread == 0)
        sums[blockIdx.x] = sum;
}

template <Step STEP> double time_reduction(int *sums, const int *values, int count) {
    int blocks = count / THREADS / per_thread(STEP);
    return seconds_of([&] { reduce<STEP><<<blocks, THREADS>>>(sums, values); });
}

void compare_reductions() {
    int count = device.multiProcessorCount << (is_full_size ? 19 : 16);
    int *values = allocate_zeros<int>(count), *sums = allocate_zeros<int>(count / THREADS);
    double divergent = time_reduction<DIVERGENT>(sums, values, count);
    double conflicting = time_reduction<CONFLICTING>(sums, values, count);
    double sequential = time_reduction<SEQUENTIAL>(sums, values, count);
    double adds_on_load = time_reduction<ADDS_ON_LOAD>(sums, values, count);
    double shuffles = time_reduction<SHUFFLES>(sums, values, count);
    double many = time_reduction<MANY_PER_THREAD>(sums, values, count);
    expect_between("reduction: divergent / conflicting", divergent / conflicting, 1.2, 2.5);
    expect_between("reduction: conflicting / sequential", conflicting / sequential, 1.05, 2);
    expect_between("reduction: sequential / adds on load", sequential / adds_on_load, 1.5, 2.1);
    expect_between("reduction: adds on load / shuffles", adds_on_load / shuffles, 1.1, 2);
    expect_between("reduction: shuffles / 16 a thread", shuffles / many, 1.1, 2.5);
}

__global__ void sgemm_naive(float *c, const float *a, const float *b, int n) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

__global__ void sgemm_tiled(float *c, const float *a, const float *b, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int first = 0; first < n; first += TILE) {
        left[threadIdx.y][threadIdx.x] = a[y * n + first + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + x];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

const int SIDE = 128, SLICE = 8, PATCH = 8;

// A thread's rows, and its columns, are two runs of four that lie half a tile apart.
__device__ int place_in_tile(int thread, int index) {
    return index / 4 * (SIDE / 2) + thread * 4 + index % 4;
}

__global__ void __launch_bounds__(THREADS, 2)
    sgemm_registers(float *c, const float *a, const float *b, int n) {
    __shared__ __align__(16) float left[SLICE][SIDE + 4], right[SLICE][SIDE];
    int thread = threadIdx.x, across = thread % 16, down = thread / 16;
    a += (blockIdx.y * SIDE + thread / 2) * n + thread % 2 * 4;
    b += thread / 32 * n + blockIdx.x * SIDE + thread % 32 * 4;
    float sums[PATCH][PATCH] = {};
    for (int first = 0; first < n; first += SLICE) {
        float4 four = *(const float4 *)(a + first);
        float parts[] = {four.x, four.y, four.z, four.w};
        for (int part = 0; part < 4; part++)
            left[thread % 2 * 4 + part][thread / 2] = parts[part];
        *(float4 *)&right[thread / 32][thread % 32 * 4] = *(const float4 *)(b + first * n);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < SLICE; k++)
#pragma unroll
            for (int row = 0; row < PATCH; row++)
#pragma unroll
                for (int column = 0; column < PATCH; column++)
                    sums[row][column] +=
                        left[k][place_in_tile(down, row)] * right[k][place_in_tile(across, column)];
        __syncthreads();
    }
    c += blockIdx.y * SIDE * n + blockIdx.x * SIDE;
#pragma unroll
    for (int row = 0; row < PATCH; row++)
#pragma unroll
        for (int column = 0; column < PATCH; column += 4) {
            const float *four = &sums[row][column];
            *(float4 *)&c[place_in_tile(down, row) * n + place_in_tile(across, column)] =
                make_float4(four[0], four[1], four[2], four[3]);
        }
}

void compare_products() {
    int n = is_full_size ? 4096 : 256;
    float *a = allocate_zeros<float>(n * n), *b = allocate_zeros<float>(n * n);
    float *c = allocate_zeros<float>(n * n);
    auto time = [&](auto kernel, int side, dim3 block) {
        return seconds_of([&] { kernel<<<dim3(n / side, n / side), block>>>(c, a, b, n); });
    };
    double naive = time(sgemm_naive, TILE, dim3(TILE, TILE));
    double tiled = time(sgemm_tiled, TILE, dim3(TILE, TILE));
    double registers = time(sgemm_registers, SIDE, THREADS);
    expect_between("SGEMM: naive / tiled", naive / tiled, 1.2, 2.2);
    expect_between("SGEMM: tiled / register-blocked", tiled / registers, 3, 6);
}

int main(int argc, char **argv) {
    start(argc, argv);
    compare_copies();
    compare_transposes();
    compare_reductions();
    compare_products();
    return failures;
}
