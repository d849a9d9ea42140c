// ptxas-open: PTX to machine code.
#include "be/sass/assemble.h"
#include "be/sass/command_line.h"
#include "be/sass/cubin/write.h"
#include "be/sass/finish/finish.h"
#include "common/support/files.h"
#include "common/support/options.h"
#include "common/support/trace_flags.h"

#include <stdlib.h>

int main(int count, char **arguments) {
    declare_sass_passes();
    declare_finishing_passes();
    ReportOptions report = read_ptxas_command_line(count, arguments);
    atexit(log_transformations); // Bisection also hunts for crashes.

    static CubinModule module;
    if (!assemble_module(options.input_path, &module))
        return EXIT_SUCCESS;
    FOR_EACH(function, module.functions)
        finish_function(&module, *function);
    LinkedKernels kernels = link_kernels(&module);
    report_resources(&module, kernels, report);
    exit_if_errors();
    Output output = output_open(options.output_path);
    write_cubin(&module, kernels, output.stream);
    output_commit(&output);
    return EXIT_SUCCESS;
}
