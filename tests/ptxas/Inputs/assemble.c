// sass-assemble [ptxas-open's options] FILE: the passes after register allocation and the cubin's
// writer, on machine code as text. A function opens with `kernel NAME PARAMETER_SIZES...` or
// `function NAME`. A line that has a semicolon keeps no control bits: they are worked out again.
#include "be/sass/command_line.h"
#include "be/sass/cubin/write.h"
#include "be/sass/finish/finish.h"
#include "common/support/diagnostics.h"
#include "common/support/files.h"
#include "common/support/options.h"

#include <stdlib.h>

static CubinModule module;

static void read_kernel(char *line) {
    CubinFunction *function = cubin_add_function(&module, intern(strsep(&line, " ")));
    function->is_visible = true;
    function->kernel = NEW(&module.arena, CubinKernel);
    while (line) {
        uint32_t size = (uint32_t)strtoul(strsep(&line, " "), NULL, 10);
        uint32_t offset = align_up(parameter_bytes(function->kernel), size);
        PUSH(&module.arena, function->kernel->parameters, (CubinParameter){offset, size});
    }
}

static void read_instruction(const char *line, uint32_t number) {
    SassInstruction instruction;
    if (!module.functions.count || !sass_parse(line, &instruction))
        fatal_at((Place){options.input_path, .line = number},
                 "this is no instruction of a function");
    CubinFunction *function = LAST(module.functions);
    instruction.control = (SassControl){0};
    if (machine_opcode(&instruction) == SASS_LABEL)
        function->label_count = MAX(function->label_count, instruction.sources[0].value + 1);
    PUSH(&module.arena, function->code, instruction);
}

int main(int count, char **arguments) {
    declare_finishing_passes();
    ReportOptions report = read_ptxas_command_line(count, arguments);
    char *text = read_file(&module.arena, options.input_path).bytes;
    for (uint32_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        if (!strncmp(line, "kernel ", strlen("kernel ")))
            read_kernel(line + strlen("kernel "));
        else if (!strncmp(line, "function ", strlen("function ")))
            cubin_add_function(&module, intern(line + strlen("function ")));
        else if (line[strspn(line, " ")])
            read_instruction(line, number);
    }
    FOR_EACH(function, module.functions)
        finish_function(&module, *function);
    LinkedKernels kernels = link_kernels(&module);
    report_resources(&module, kernels, report);
    Output output = output_open(options.output_path);
    write_cubin(&module, kernels, output.stream);
    output_commit(&output);
    return 0;
}
