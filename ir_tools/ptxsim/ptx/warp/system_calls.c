#include "ir_tools/ptxsim/ptx/warp/system_calls.h"

#include "ir_tools/ptxsim/device/scheduler.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <stdio.h>
#include <string.h>

static uint64_t call_printf(Warp *warp, unsigned lane, const uint64_t *arguments) {
    return (uint64_t)device_printf(warp, lane, arguments[0], arguments[1]);
}

// A call with no alignment has zero there.
static uint64_t call_malloc(Warp *warp, unsigned lane, const uint64_t *arguments) {
    (void)warp, (void)lane;
    return heap_allocate(arguments[0], arguments[1]);
}

uint64_t call_free(Warp *warp, unsigned lane, const uint64_t *arguments) {
    if (arguments[0] && !heap_free(arguments[0]))
        fault(warp, lane, SIM_ILLEGAL_ADDRESS,
              "free of 0x%lx, which is not from malloc or was freed before", arguments[0]);
    return 0;
}

// The first line is the one that the CUDA programming guide promises.
static uint64_t call_assert(Warp *warp, unsigned lane, const uint64_t *arguments) {
    const char *message = locate_string(warp, lane, arguments[0], SIZE_MAX);
    const char *file = locate_string(warp, lane, arguments[1], SIZE_MAX);
    const char *function = arguments[3] ? locate_string(warp, lane, arguments[3], SIZE_MAX) : "";
    SimDimensions block = warp->block->index, thread = thread_index(warp, lane);
    sim_flush_output();
    fflush(stdout);
    fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
            file, (uint32_t)arguments[2], function, block.x, block.y, block.z, thread.x, thread.y,
            thread.z, message);
    fault(warp, lane, SIM_ASSERT, "%s", message);
}

static uint64_t call_exit(Warp *warp, unsigned lane, const uint64_t *arguments) {
    (void)lane;
    warp->block->launch->exit_status = (int)arguments[0];
    end_launch(SIM_OK);
}

static uint64_t call_abort(Warp *warp, unsigned lane, const uint64_t *arguments) {
    (void)arguments;
    fault(warp, lane, SIM_TRAP, "the program called abort");
}

static const SystemCall driver_calls[] = {
    {"vprintf", 2, call_printf},
    {"malloc", 1, call_malloc},
    {"__cuda_syscall_aligned_malloc", 2, call_malloc},
    {"free", 1, call_free},
    {"__assertfail", 5, call_assert},
    {0},
};

// A real driver does not have these, so only a `main` gets them.
static const SystemCall main_calls[] = {{"exit", 1, call_exit}, {"abort", 0, call_abort}, {0}};

static void call_in_lane(Warp *warp, const Call *call, const SystemCall *callee, unsigned lane) {
    CallFrame *frame = warp->path->frame;
    uint64_t arguments[MAX_SYSTEM_ARGUMENTS] = {0}, *argument = arguments;
    FOR_EACH(passed, call->arguments) {
        memcpy(argument, passed_bytes(warp, frame, passed, lane), MIN(passed->size, 16));
        argument += passed->size > 8 ? 2 : 1;
    }
    uint64_t result = callee->run(warp, lane, arguments);
    FOR_EACH(passed, call->results)
        memcpy(passed_bytes(warp, frame, passed, lane), &result, MIN(passed->size, 8));
}

// A name's suffix for the per-thread default stream makes no difference here.
static const SystemCall *find_call(const SystemCall *calls, Name name) {
    for (; calls->name; calls++) {
        size_t length = strlen(calls->name);
        if (!strncmp(calls->name, name, length) &&
            (!name[length] || !strcmp(name + length, "_ptsz")))
            return calls;
    }
    return NULL;
}

bool run_system_call(Warp *warp, const Call *call, Name name, Lanes lanes) {
    require_order();
    const SystemCall *callee = find_call(driver_calls, name);
    if (!callee && warp->block->launch->is_main)
        callee = find_call(main_calls, name);
    if (!callee && !(callee = find_call(device_runtime_calls, name)))
        return false;
    if (call->arguments.count != callee->argument_count)
        fault(warp, first_lane(lanes), SIM_INVALID_PC, "%s takes %u arguments", name,
              callee->argument_count);
    warp->block->launch->has_stored = true;
    FOR_EACH_LANE(lane, lanes)
        call_in_lane(warp, call, callee, lane);
    return true;
}
