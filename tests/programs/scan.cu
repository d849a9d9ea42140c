// Prefix sums in three steps, and stream compaction by ballots.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int THREADS = 128, PER_THREAD = 4, PER_BLOCK = THREADS * PER_THREAD;

__device__ unsigned warp_inclusive_scan(unsigned value) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned lower = __shfl_up_sync(0xffffffff, value, distance);
        if ((threadIdx.x & 31) >= distance)
            value += lower;
    }
    return value;
}

__global__ void scan_blocks(uint4 *output, unsigned *block_sums, const uint4 *input) {
    __shared__ unsigned warp_sums[THREADS / 32];
    unsigned i = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x / 32;
    uint4 four = input[i];
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    unsigned through_mine = warp_inclusive_scan(four.w);
    if (threadIdx.x % 32 == 31)
        warp_sums[warp] = through_mine;
    __syncthreads();
    unsigned before = through_mine - four.w;
    for (unsigned earlier = 0; earlier < warp; earlier++)
        before += warp_sums[earlier];
    output[i] = make_uint4(four.x + before, four.y + before, four.z + before, four.w + before);
    if (threadIdx.x == THREADS - 1)
        block_sums[blockIdx.x] = before + four.w;
}

// Blelloch's exclusive scan by one block, of twice as many values as it has threads.
__global__ void scan_tree(unsigned *values) {
    extern __shared__ unsigned tree[];
    int thread = threadIdx.x, count = 2 * blockDim.x, stride = 1;
    tree[2 * thread] = values[2 * thread];
    tree[2 * thread + 1] = values[2 * thread + 1];
    for (int active = count / 2; active > 0; active /= 2, stride *= 2) {
        __syncthreads();
        if (thread < active)
            tree[stride * (2 * thread + 2) - 1] += tree[stride * (2 * thread + 1) - 1];
    }
    if (thread == 0)
        tree[count - 1] = 0;
    for (int active = 1; active < count; active *= 2) {
        stride /= 2;
        __syncthreads();
        if (thread < active) {
            int left = stride * (2 * thread + 1) - 1, right = left + stride;
            unsigned moved = tree[left];
            tree[left] = tree[right];
            tree[right] += moved;
        }
    }
    __syncthreads();
    values[2 * thread] = tree[2 * thread];
    values[2 * thread + 1] = tree[2 * thread + 1];
}

__global__ void add_block_offsets(unsigned *values, const unsigned *offsets) {
    for (int i = 0; i < PER_THREAD; i++)
        values[blockIdx.x * PER_BLOCK + i * THREADS + threadIdx.x] += offsets[blockIdx.x];
}

// Each warp packs the odd values of its segment at the segment's start, and zeroes the rest.
__global__ void keep_odd(unsigned *output, const unsigned *input, int segment) {
    int lane = threadIdx.x % 32, first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * segment;
    int kept = 0;
    for (int i = lane; i < segment; i += 32) {
        unsigned value = input[first + i], votes = __ballot_sync(~0u, value & 1);
        if (value & 1)
            output[first + kept + __popc(votes & ((1u << lane) - 1))] = value;
        kept += __popc(votes);
    }
    for (int i = kept + lane; i < segment; i += 32)
        output[first + i] = 0;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int blocks = sized(16, 128, 2048), count = blocks * PER_BLOCK, segment = 128;
    Buffer<unsigned> input(count, below(1000)), output(count), block_sums(blocks);
    run("scan_blocks", [&] {
        scan_blocks<<<blocks, THREADS>>>((uint4 *)output.device, block_sums.device,
                                         (uint4 *)input.device);
    });
    run("scan_tree",
        [&] { scan_tree<<<1, blocks / 2, blocks * sizeof(unsigned)>>>(block_sums.device); });
    run("add_block_offsets",
        [&] { add_block_offsets<<<blocks, THREADS>>>(output.device, block_sums.device); });
    HostArray<unsigned> sums(count), packed(count);
    for (int i = 0; i < count; i++)
        sums[i] = input[i] + (i ? sums[i - 1] : 0);
    expect_equal("scan", output, [&](int i) { return sums[i]; });

    run("keep_odd",
        [&] { keep_odd<<<count / segment / 4, 128>>>(output.device, input.device, segment); });
    for (int first = 0; first < count; first += segment)
        for (int i = first, next = first; i < first + segment; i++)
            if (input[i] & 1)
                packed[next++] = input[i];
    expect_equal("packed", output, [&](int i) { return packed[i]; });
    return finish();
}
