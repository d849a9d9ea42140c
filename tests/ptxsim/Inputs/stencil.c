// Times sweeps of stencil.ptx. Usage: ptxsim-stencil stencil.ptx [BLOCK_X BLOCK_Y BLOCK_Z]

#include "common/support/files.h"
#include "ir_tools/ptxsim/ptxsim.h"

#include <stdlib.h>
#include <time.h>

enum { N = 256, SWEEPS = 4 };

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// A linear function is the stencil's fixed point, so the boundary and the inside can be checked.
static uint64_t make_grid(bool fills_inside) {
    uint64_t address = sim_allocate(SIM_MEMORY_DEVICE, sizeof(double[N][N][N]));
    double *cells = sim_host_view(address, 0);
    for (int index = 0; index < N * N * N; index++) {
        int x = index % N, y = index / N % N, z = index / N / N;
        bool is_inside = MIN(MIN(x, y), z) > 0 && MAX(MAX(x, y), z) < N - 1;
        cells[index] = fills_inside || !is_inside ? index : -1;
    }
    return address;
}

int main(int count, char **words) {
    Arena arena = {0};
    FileContents file = read_file(&arena, words[1]);
    SimProgram *program = sim_load(&(SimSource){words[1], file.bytes, file.size}, 1);
    SimDimensions block = {32, 4, 2};
    if (count == 5)
        block = (SimDimensions){atoi(words[2]), atoi(words[3]), atoi(words[4])};
    uint64_t in = make_grid(true), out = make_grid(false);
    int n = N;
    SimLaunch launch = {.grid = {N / block.x, N / block.y, N / block.z},
                        .block = block,
                        .arguments = (void *[]){&in, &out, &n}};

    double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        if (sim_launch(sim_find_kernel(program, "sweep"), &launch) != SIM_OK)
            return EXIT_FAILURE;
        SWAP(in, out);
    }
    wall = seconds(CLOCK_MONOTONIC) - wall;
    cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;

    const double *cells = sim_host_view(in, 0);
    for (int index = 0; index < N * N * N; index++)
        if (cells[index] != index)
            sim_refuse("cell %d is %g", index, cells[index]);
    printf("%d-cubed stencil in blocks of %ux%ux%u: %.2f s a sweep, and %.2f s of CPU time\n", N,
           block.x, block.y, block.z, wall / SWEEPS, cpu / SWEEPS);
    return EXIT_SUCCESS;
}
