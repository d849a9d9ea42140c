// libFuzzer's entry: loads the input as PTX and gives its kernel `test` a few turns.

#include "ir_tools/ptxsim/device/scheduler.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

#include <setjmp.h>

enum { MAX_TURNS = 16, THREADS = 64, MAX_PARAMETERS = 8 };

static jmp_buf refusal;
static bool is_in_input;
static int turn_count;

_Noreturn void __real__exit(int status);
bool __real_run_warp(Warp *warp, Turn turn);

void __wrap__exit(int status) {
    if (is_in_input && status == SIM_EXIT_CANNOT_RUN)
        longjmp(refusal, 1);
    __real__exit(status);
}

bool __wrap_run_warp(Warp *warp, Turn turn) {
    if (++turn_count > MAX_TURNS)
        end_launch(SIM_TRAP);
    return __real_run_warp(warp, turn);
}

static void run(const SimSource *source) {
    static uint64_t argument[4096];
    SimKernel *kernel = sim_find_kernel(sim_load(source, 1), "test");
    if (!kernel || sim_kernel_info(kernel)->parameter_count > MAX_PARAMETERS)
        return;
    if (!argument[0])
        argument[0] = sim_allocate(SIM_MEMORY_DEVICE, 1 << 16);
    void *arguments[MAX_PARAMETERS];
    for (int index = 0; index < MAX_PARAMETERS; index++)
        arguments[index] = argument;
    turn_count = 0;
    sim_launch(kernel, &(SimLaunch){{1, 1, 1}, {THREADS, 1, 1}, 128, arguments});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    is_in_input = true;
    if (!setjmp(refusal))
        run(&(SimSource){"input", (const char *)data, size});
    is_in_input = false;
    return 0;
}
