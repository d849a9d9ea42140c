// The back end: takes WHIRL of any level through VHO, WOPT and CG to PTX.
#include "be/pass_traces.h"
#include "be/runner.h"
#include "be/vho/conventions.h"
#include "be/vho/shared_layout.h"
#include "be/view.h"
#include "common/support/files.h"
#include "common/support/options_table.h"
#include "common/support/trace_flags.h"
#include "common/whirl/container.h"
#include "common/whirl/trace_dump.h"

#include <stdlib.h>

static void write_ptx(Runner *runner, FILE *stream) {
    if (!options.view_path) {
        runner_end_module(runner, &cg_phase, stream);
        return;
    }
    char *text;
    size_t size;
    FILE *copy = open_text(&text, &size);
    runner_end_module(runner, &cg_phase, copy);
    close_text(copy);
    fwrite(text, 1, size, stream);
    view_record_ptx(text);
    free(text);
}

// Returns false if a -tp flag stops the compilation here.
static bool run_whirl_phase(Runner *runner, const Phase *phase, Level result, const char *path) {
    if (!runner_run_phase(runner, phase, result))
        return false;
    runner_end_module(runner, phase, NULL);
    exit_if_errors();
    if (path)
        module_write(runner->compilation.module, path);
    return true;
}

// Returns whether there is PTX to write.
static bool run_phases(Runner *runner) {
    return !trace_requested(TRACE_STOP, "irr") &&
           run_whirl_phase(runner, &vho_phase, WHIRL_MIDDLE, options.after_vho_path) &&
           run_whirl_phase(runner, &wopt_phase, WHIRL_LOW, options.after_wopt_path) &&
           options.run_cg && options.output_path && runner_run_phase(runner, &cg_phase, WHIRL_LOW);
}

static void write_reports(const Module *module) {
    trace_pass_times();
    if (options.remarks_path) {
        Output output = output_open(options.remarks_path);
        write_remarks_json(output.stream);
        output_commit(&output);
    }
    if (options.view_path)
        view_write(module, options.view_path);
}

int main(int count, char **arguments) {
    static Runner runner;
    runner_add_phase(&runner, &vho_phase);
    runner_add_phase(&runner, &wopt_phase);
    runner_add_phase(&runner, &cg_phase);
    start_stage(count, arguments);
    check_remark_filters();
    if (options.list_options)
        print_all_groups(stderr);
    atexit(log_transformations); // Bisection also hunts for crashes.

    trace_enter_pass("irr", "reading WHIRL");
    Module *module = module_read(options.input_path);
    if (options.pointers_are_32_bits && module->pointer_type != MTYPE_U4)
        fatal("%s has 64-bit pointers: give -m32 to gfec too", options.source_path);
    options.pointers_are_32_bits = module->pointer_type == MTYPE_U4;
    trace_module(module, "irr", "IR_READ");
    choose_conventions(module);
    lay_out_shared_memory(module);
    runner_begin(&runner, module);
    Output ptx = {0};
    if (run_phases(&runner)) {
        ptx = output_open(options.output_path);
        write_ptx(&runner, ptx.stream);
    }
    exit_if_errors();
    write_reports(module);
    if (ptx.stream)
        output_commit(&ptx); // Last, when nothing else can fail.
    return EXIT_SUCCESS;
}
