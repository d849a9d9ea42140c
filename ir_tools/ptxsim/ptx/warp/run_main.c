// Runs a C program's `main` on one thread.

#include "ir_tools/ptxsim/device/launch.h"
#include "ir_tools/ptxsim/ptx/decode/code.h"

#include <signal.h>
#include <string.h>

// A shell reports a program that a signal killed as this plus the signal.
enum { SIGNAL_STATUS = 128 };

static uint64_t copy_to_device(const void *bytes, size_t size) {
    uint64_t address = sim_allocate(SIM_MEMORY_DEVICE, size);
    memcpy(sim_host_view(address, size), bytes, size);
    return address;
}

static uint64_t copy_arguments(int count, char **arguments) {
    uint64_t *addresses = NEW_ARRAY(&sim_arena, uint64_t, count + 1);
    for (int index = 0; index < count; index++)
        addresses[index] = copy_to_device(arguments[index], strlen(arguments[index]) + 1);
    return copy_to_device(addresses, ((size_t)count + 1) * sizeof *addresses);
}

static Symbol *find_main(const SimProgram *program) {
    Symbol *function = find_definition(program, "main");
    if (!function || !function->is_function)
        sim_refuse("there is no function 'main'; to run a kernel, name it with --kernel");
    bool fits = function->parameters.count <= 3;
    FOR_EACH(parameter, function->parameters)
        fits &= parameter->size <= sizeof(uint64_t);
    if (!fits)
        syntax_error(&function->definition, "'main' takes argc and argv, or nothing");
    return function;
}

int sim_run_main(SimProgram *program, int argument_count, char **arguments) {
    uint64_t values[] = {(uint64_t)argument_count, copy_arguments(argument_count, arguments),
                         copy_arguments(0, NULL)};
    Launch launch = {.kernel = &make_kernel(find_main(program), 1)->base,
                     .shape = {.grid = {1, 1, 1},
                               .block = {1, 1, 1},
                               .arguments = (void *[]){&values[0], &values[1], &values[2]}},
                     .is_main = true};
    sim_set_heap_limit((size_t)4 << 30);
    SimFault result = run_child_grids(run_launch(&launch));
    if (result == SIM_OK)
        return launch.exit_status & 0xff;
    return SIGNAL_STATUS + (result == SIM_TRAP || result == SIM_ASSERT ? SIGABRT : SIGSEGV);
}
