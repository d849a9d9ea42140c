// libFuzzer's entry: reads the input as a WHIRL file or as WHIRL text. What is accepted must print,
// survive being written and read again, and pass through the inliner and VHO as sound WHIRL.

#include "be/vho/vho.h"
#include "common/support/options.h"
#include "common/whirl/text.h"
#include "common/whirl/verify.h"
#include "inline/program.h"
#include "ir_tools/ir_a2b/parser.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INPUTS_PER_PROCESS = 10000 };

static jmp_buf refusal;
static bool may_refuse;

typedef struct {
    int descriptor;
    char path[64];
} MemoryFile;

static MemoryFile input, rewritten;

// Always a new one: refused files stay mapped, and truncating would visit every mapping.
static void make_empty(MemoryFile *file) {
    if (file->descriptor)
        close(file->descriptor);
    file->descriptor = memfd_create("whirl", 0);
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
}

// The build puts this in the place of exit.
_Noreturn void leave_input(int status) {
    if (status != EXIT_INPUT_ERROR || !may_refuse)
        abort();
    longjmp(refusal, 1);
}

// The stage's own handlers would displace libFuzzer's, which save the input.
void __wrap_report_crashes(void) {
}

static void verify(const Module *module, const Function *function) {
    const char *fault = verify_function(module, function);
    ASSERT(!fault, "%s", fault);
}

static void lower(Module *module, Function *function) {
    Compilation compilation = {.module = module, .function = function};
    verify(module, function);
    for (size_t index = 0; index < vho_phase.pass_count && function->level < WHIRL_MIDDLE;
         index++) {
        vho_phase.passes[index].run(&compilation);
        verify(module, function);
    }
    arena_release(&compilation.scratch);
}

static void use(Module *module) {
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "w");
    may_refuse = false;
    print_module(nowhere, module);
    make_empty(&rewritten);
    module_write(module, rewritten.path);
    Program program = {.module = module_read(rewritten.path)};
    may_refuse = true;
    FOR_EACH(symbol, module->symbols)
        if (symbol->function)
            lower(module, symbol->function);
    module_release(module);
    expand_from_roots(&program);
    FOR_EACH(symbol, program.module->symbols)
        if (symbol->function)
            lower(program.module, symbol->function);
    module_release(program.module);
    arena_release(&program.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!input.descriptor) {
        start_stage(4, (char *[]){"fuzz", "-rdc", "x.B", "-fI,x.I", NULL});
        print_style.tables = true;
    }
    make_empty(&input);
    if (pwrite(input.descriptor, data, size, 0) < 0)
        abort();
    // Refused inputs are never freed, so ask libFuzzer for a fresh process before they add up.
    static unsigned input_count;
    if (++input_count == INPUTS_PER_PROCESS)
        raise(SIGUSR1);
    diagnostics.error_count = 0;
    may_refuse = true;
    if (!setjmp(refusal))
        use(size && data[0] == 0x7f ? module_read(input.path) : parse_module(input.path));
    return 0;
}
