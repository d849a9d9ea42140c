// Runs a grid.
//
// Blocks start in order, and one at a time as long as that makes progress. In each round every
// resident warp gets a turn. Polling brings in another block, which may be the one that is awaited.
// A deadlock is never a guess: either nothing can run, or nothing was stored and every thread is
// in exactly the state that it was in some rounds ago.

#include "ir_tools/ptxsim/device/block.h"
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/ptx/warp/system_calls.h"

#include <fenv.h>
#include <setjmp.h>
#include <string.h>

enum {
    MAX_RESIDENT_BLOCKS = 32 * SIM_MULTIPROCESSORS,
    RANDOM_RESIDENT_BLOCKS = 3,
    RANDOM_TURN_LENGTH = 12,
    BUSY_POLL_ROUNDS = 256, // A loop that polls and also stores gets company this often.
    WATCHED_ROUNDS = 128,   // States are compared for this long, after 2^n rounds with no store.
    GRID_WORKSPACE_BYTES = 8,
};

typedef struct {
    Launch *launch;
    Arena arena;
    VECTOR(Block *) blocks; // The first `resident_count` run. The others wait to be used again.
    uint32_t resident_count;
    uint64_t started_count, block_count;
    uint64_t polling_rounds, idle_rounds, watched_state;
    uint64_t random;
    jmp_buf end;
    SimFault result;
} Grid;

static Grid grid;

void end_launch(SimFault result) {
    grid.result = result;
    longjmp(grid.end, 1);
}

static bool admit_block(void) {
    if (grid.started_count == grid.block_count ||
        (grid.resident_count == MAX_RESIDENT_BLOCKS && !grid.launch->shape.is_cooperative))
        return false;
    if (grid.resident_count == grid.blocks.count)
        PUSH(&grid.arena, grid.blocks, make_block(grid.launch));
    start_block(grid.blocks.items[grid.resident_count++], grid.started_count++);
    grid.idle_rounds = 0;
    return true;
}

static void retire_blocks(void) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < grid.resident_count; index++)
        if (grid.blocks.items[index]->live_warps) {
            SWAP(grid.blocks.items[kept], grid.blocks.items[index]);
            kept++;
        }
    grid.resident_count = kept;
}

static _Noreturn void report_deadlock(Block *block, const char *reason) {
    Warp *warp = &block->warps[first_lane(block->live_warps)];
    for (warp->path = warp->paths; !warp->path->lanes;)
        warp->path++;
    warp->instruction = warp->path->next - (warp->path->state != PATH_READY);
    fault(warp, first_lane(warp->path->lanes), SIM_DEADLOCK, "%s", reason);
}

static void run_random_turns(void) {
    for (uint32_t turn = 0; turn < 4 * grid.resident_count * grid.launch->warp_count; turn++) {
        uint64_t choice = next_random(&grid.random);
        Block *block = grid.blocks.items[(uint16_t)choice % grid.resident_count];
        Warp *warp = &block->warps[(uint16_t)(choice >> 16) % grid.launch->warp_count];
        // Now and then a long turn, so that a warp gets far ahead of the others.
        warp->turn = choice >> 60 ? 1 + (uint16_t)(choice >> 32) % RANDOM_TURN_LENGTH : TURN_LENGTH;
        run_warp(warp, true);
    }
}

static void run_round(bool is_random) {
    if (is_random)
        run_random_turns();
    for (uint32_t index = 0; index < grid.resident_count; index++) {
        Block *block = grid.blocks.items[index];
        bool has_run = false;
        FOR_EACH_LANE(warp, block->live_warps) {
            // Every path must have had its chance before a deadlock is declared.
            if (grid.idle_rounds >= 2 * WATCHED_ROUNDS)
                block->warps[warp].patience = 0;
            block->warps[warp].turn = is_random ? 1 : TURN_LENGTH;
            has_run |= run_warp(&block->warps[warp], is_random);
        }
        if (!has_run && block->live_warps)
            report_deadlock(block, "every thread of the block waits at a barrier that cannot open");
    }
}

static void watch_for_endless_loop(void) {
    uint64_t rounds = ++grid.idle_rounds;
    uint64_t watched = rounds - ((uint64_t)1 << (bit_length(rounds) - 1));
    if (rounds < 4 * WATCHED_ROUNDS || watched > WATCHED_ROUNDS)
        return;
    uint64_t state = 0;
    for (uint32_t index = 0; index < grid.resident_count; index++)
        state = hash_block(state, grid.blocks.items[index]);
    if (!watched)
        grid.watched_state = state;
    else if (state == grid.watched_state && !admit_block())
        report_deadlock(grid.blocks.items[0], "every thread loops or waits, and none can go on");
}

static void run_grid(void) {
    Launch *launch = grid.launch;
    bool is_random = settings()->schedules_randomly;
    for (;;) {
        while (grid.resident_count < (is_random ? RANDOM_RESIDENT_BLOCKS : 1) && admit_block())
            continue;
        if (!grid.resident_count)
            return;
        launch->has_stored = launch->has_polled = false;
        run_round(is_random && grid.idle_rounds < 2 * WATCHED_ROUNDS);
        retire_blocks();
        if (launch->has_polled &&
            (!launch->has_stored || ++grid.polling_rounds % BUSY_POLL_ROUNDS == 0))
            admit_block();
        if (launch->has_stored)
            grid.idle_rounds = 0;
        else
            watch_for_endless_loop();
    }
}

static void pass_arguments(const Launch *launch) {
    const SimKernel *kernel = launch->kernel;
    fill_with_noise(kernel->parameters.bytes, kernel->parameters.size);
    for (uint32_t index = 0; index < kernel->info.parameter_count; index++)
        memcpy(kernel->parameters.bytes + kernel->info.parameters[index].offset,
               launch->shape.arguments[index], kernel->info.parameters[index].size);
}

SimFault run_launch(Launch *launch) {
    static uint64_t launch_count;
    SimDimensions blocks = launch->shape.grid, threads = launch->shape.block;
    launch->number = ++launch_count;
    launch->thread_count = threads.x * threads.y * threads.z;
    launch->warp_count = (launch->thread_count + SIM_WARP_SIZE - 1) / SIM_WARP_SIZE;
    launch->kernel->dynamic_shared.size = launch->shape.dynamic_shared_bytes;
    if (launch->shape.arguments)
        pass_arguments(launch);
    grid = (Grid){.launch = launch,
                  .block_count = (uint64_t)blocks.x * blocks.y * blocks.z,
                  .random = hash_mix(settings()->schedule_seed, launch->number)};

    // The host's program may have changed rounding, or be flushing subnormal numbers.
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    if (!setjmp(grid.end))
        run_grid();
    fesetenv(&host_environment);

    FOR_EACH(block, grid.blocks)
        free_block(*block);
    free_spare_frames(launch->kernel);
    arena_release(&grid.arena);
    return grid.result;
}

static bool is_within(SimDimensions size, SimDimensions limit) {
    return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y &&
           size.z <= limit.z;
}

SimFault check_shape(SimKernel *kernel, const SimLaunch *shape) {
    const SimKernelInfo *info = sim_kernel_info(kernel);
    SimDimensions cluster = shape->cluster.x ? shape->cluster : info->cluster.required;
    if (cluster.x > 1 || cluster.y > 1 || cluster.z > 1)
        sim_refuse("kernel %s needs clusters, which ptxsim cannot run", info->name);
    SimDimensions max_grid = {SIM_MAX_GRID_X, SIM_MAX_GRID_YZ, SIM_MAX_GRID_YZ};
    SimDimensions max_block = {SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_Z};
    uint32_t threads = shape->block.x * shape->block.y * shape->block.z;
    if (!is_within(shape->grid, max_grid) || !is_within(shape->block, max_block) ||
        threads > SIM_MAX_BLOCK_THREADS)
        return SIM_BAD_CONFIGURATION;
    bool breaks_requirement =
        info->required_threads.x &&
        memcmp(&info->required_threads, &shape->block, sizeof shape->block) != 0;
    if (threads > info->max_threads || breaks_requirement ||
        (uint64_t)info->shared_bytes + shape->dynamic_shared_bytes > SIM_MAX_SHARED_BYTES)
        return SIM_BAD_RESOURCES;
    return SIM_OK;
}

SimFault sim_launch(SimKernel *kernel, const SimLaunch *shape) {
    SimFault result = check_shape(kernel, shape);
    if (result != SIM_OK)
        return result;
    Launch launch = {.kernel = kernel, .shape = *shape};
    // Cooperative groups keep the grid's barrier where %envreg1 and %envreg2 point.
    if (shape->is_cooperative) {
        launch.grid_workspace = sim_allocate(SIM_MEMORY_DEVICE, GRID_WORKSPACE_BYTES);
        memset(sim_host_view(launch.grid_workspace, 0), 0, GRID_WORKSPACE_BYTES);
    }
    result = run_launch(&launch);
    sim_free(launch.grid_workspace);
    return run_child_grids(result);
}
