// Cooperative groups: tiles, coalesced threads, and a barrier across the grid.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

const int THREADS = 128;

__global__ void tiles(int *output, const int *input) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int i = block.group_index().x * block.size() + block.thread_rank();
    output[i] = cg::reduce(warp, input[i], cg::greater<int>()) +
                1000 * cg::inclusive_scan(eight, input[i]) - eight.shfl(input[i], 3);
}

// One atomic for all the threads that arrive together.
__global__ void take_tickets(int *holders, int *counter, const int *input) {
    int i = cg::this_grid().thread_rank();
    if (input[i] % 3)
        return;
    cg::coalesced_group active = cg::coalesced_threads();
    int first = 0;
    if (active.thread_rank() == 0)
        first = atomicAdd(counter, active.size());
    holders[active.shfl(first, 0) + active.thread_rank()]++;
}

__global__ void rotate_twice(int *values, int *scratch) {
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank(), across = (i + THREADS + 1) % grid.size();
    scratch[across] = values[i];
    grid.sync();
    values[across] = scratch[i];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int blocks = sized(4, 256, 1 << 17), count = blocks * THREADS;
    Buffer<int> input(count, below(100)), output(count), holders(count, filled_with(0)),
        counter(1, filled_with(0));
    run("tiles", [&] { tiles<<<blocks, THREADS>>>(output.device, input.device); });
    expect_equal("tiles", output, [&](int i) {
        int peak = 0;
        for (int lane = 0; lane < 32; lane++)
            peak = max(peak, input[i - i % 32 + lane]);
        return peak + 1000 * sum_over(i % 8 + 1, [&](int k) { return input[i - k]; }) -
               input[i - i % 8 + 3];
    });

    run("take_tickets",
        [&] { take_tickets<<<blocks, THREADS>>>(holders.device, counter.device, input.device); });
    const int tickets = sum_over(count, [&](int i) { return input[i] % 3 == 0; });
    expect_equal("holders", holders, [&](int ticket) { return ticket < tickets; });

    const int resident = sized(4, 4, 16) * THREADS;
    Buffer<int> values(resident, below(1000));
    void *arguments[] = {&values.device, &output.device};
    run("rotate_twice", [&] {
        CUDA_CHECK(
            cudaLaunchCooperativeKernel(rotate_twice, resident / THREADS, THREADS, arguments));
    });
    expect_equal("rotated", values,
                 [&](int i) { return values[(i + resident - 2 * (THREADS + 1)) % resident]; });
    return finish();
}
