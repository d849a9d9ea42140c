// libFuzzer's entry: takes the input as the listing of a kernel `test`, and gives it a few turns.
// An input that starts as an ELF file does is loaded as a cubin instead.

#include "ir_tools/ptxsim/sass/load/decode.h"
#include "ir_tools/ptxsim/sass/warp.h"

#include <elf.h>
#include <setjmp.h>

enum { MAX_TURNS = 16, THREADS = 64, PARAMETER_OFFSET = 0x210, MEMORY_BYTES = 1 << 16 };

static jmp_buf refusal;
static bool is_in_input, is_in_launch;
static int turn_count;

_Noreturn void __real__exit(int status);
bool __real_run_sass_warp(SassWarp *warp, Turn turn);

void __wrap__exit(int status) {
    if (is_in_launch && status == SIM_EXIT_CANNOT_RUN)
        end_launch(SIM_TRAP);
    if (is_in_input && status == SIM_EXIT_CANNOT_RUN)
        longjmp(refusal, 1);
    __real__exit(status);
}

bool __wrap_run_sass_warp(SassWarp *warp, Turn turn) {
    is_in_launch = true;
    if (++turn_count > MAX_TURNS)
        end_launch(SIM_TRAP);
    return __real_run_sass_warp(warp, (Turn){MIN(turn.length, MAX_TURNS)});
}

static void run_listing(char *text) {
    static const SimParameter parameter = {0, sizeof(uint64_t)};
    static uint64_t memory;
    if (!memory)
        memory = sim_allocate(SIM_MEMORY_DEVICE, MEMORY_BYTES);
    SassProgram program = {"input", .listing = parse_listing("input", text)};
    SassKernel kernel = {
        .program = &program, .architecture = 90, .parameter_offset = PARAMETER_OFFSET};
    kernel.base.engine = &sass_engine;
    kernel.base.info =
        (SimKernelInfo){intern("test"), &parameter, 1, parameter.size, .max_threads = THREADS};
    kernel.base.dynamic_shared = (Region){window_of(SPACE_SHARED), .space = SPACE_SHARED};
    turn_count = 0;
    sim_launch(&kernel.base, &(SimLaunch){{1, 1, 1}, {THREADS, 1, 1}, 4096, (void *[]){&memory}});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    is_in_input = true;
    if (!setjmp(refusal)) {
        if (size >= SELFMAG && !memcmp(data, ELFMAG, SELFMAG))
            sass_load("input", data, size);
        else
            run_listing(arena_string(&sim_arena, (const char *)data, size));
    }
    is_in_input = is_in_launch = false;
    return 0;
}
