// The figures are from ptxas 13.0 for sm_90, on kernels that sum into 8 to 108 accumulators.
#include "targ_info/costs.h"

#include "common/support/options.h"
#include "targ_info/architectures.h"

// ptxas's overhead is 4 at the least. A safe figure adds the scalar loads in flight.
enum { LEAST_OVERHEAD = 4, SAFE_OVERHEAD = LEAST_OVERHEAD + REGISTERS_IN_FLIGHT_ALLOWED };

// With 16-byte loads, it takes about 16 registers more than with scalar ones.
enum { LOADS_IN_FLIGHT = 4 };

enum { REGISTERS_PER_BLOCK = 64 << 10 };

// The most threads that a block has by the kernel's own word, or 0.
static uint64_t stated_threads(const Symbol *function) {
    const LaunchAttributes *launch = function->launch;
    if (!launch)
        return 0;
    if (!launch->block_size[0])
        return launch->max_threads;
    return (uint64_t)launch->block_size[0] * MAX(launch->block_size[1], 1) *
           MAX(launch->block_size[2], 1);
}

static int users_limit(const Symbol *function) {
    const Architecture *target = target_architecture();
    const LaunchAttributes none = {0}, *launch = function->launch ? function->launch : &none;
    if (launch->max_registers)
        return (int)MIN(launch->max_registers, (uint32_t)target->registers_per_thread);
    uint64_t threads = stated_threads(function);
    if (!threads)
        return options.max_registers ? options.max_registers : target->registers_per_thread;
    uint64_t warps = align_up(threads, WARP_SIZE) / WARP_SIZE * MAX(launch->min_blocks, 1);
    return registers_for_warps(target, (int)MIN(warps, (uint64_t)target->warps_per_sm));
}

// The limit of the largest block, of 1,024 or 512 threads, that may still be launched.
static int launch_limit(int peak) {
    const Architecture *target = target_architecture();
    for (int threads = THREADS_PER_BLOCK_LIMIT; threads >= THREADS_PER_BLOCK_LIMIT / 2;
         threads /= 2) {
        int limit = REGISTERS_PER_BLOCK / threads;
        if (peak + LEAST_OVERHEAD <= limit && limit < target->registers_per_thread)
            return limit;
    }
    return target->registers_per_thread;
}

static int next_goal(int peak, int limit) {
    const Architecture *target = target_architecture();
    int registers = peak + PTXAS_OVERHEAD;
    int warps = resident_warps(target, registers);
    int goal = warps < target->warps_per_sm ? registers_for_warps(target, warps + 1) : registers;
    goal = MIN(goal, limit);
    return goal < registers ? MAX(goal - PTXAS_OVERHEAD, 1) : 0;
}

RegisterBudget register_budget(const Symbol *function, int peak) {
    int allowed = users_limit(function), launchable = launch_limit(peak);
    int step = occupancy_step(target_architecture(), peak + PTXAS_OVERHEAD) - PTXAS_OVERHEAD;
    // ptxas knows the user's limit and squeezes the code to fit, so that needs less of a margin.
    int ceiling = allowed <= launchable ? allowed - PTXAS_OVERHEAD : launchable - SAFE_OVERHEAD;
    // A block with a stated size always launches, since ptxas keeps to what that leaves.
    bool guards_launch = launchable < allowed && !stated_threads(function);
    return (RegisterBudget){MIN(step, ceiling), ceiling, next_goal(peak, allowed), guards_launch};
}

int registers_in_flight(int later, int width) {
    return MIN(later, LOADS_IN_FLIGHT * width);
}
