// The stand-in for cicc, nvcc's device compiler. It runs the toolkit's cicc as a C++ front end
// alone, mends the lowered C that this writes (losses.h), and compiles that with nvopencc.
//
// Most files need one run of the front end. Some need edits that the host code must not see, so the
// first run writes the host's stub and further ones are for the device alone.

#include "common/support/files.h"
#include "driver/nvcc_open/cicc/command_line.h"
#include "driver/nvcc_open/cicc/compile.h"
#include "driver/nvcc_open/cicc/losses.h"
#include "driver/nvcc_open/cicc/scratch.h"
#include "driver/process.h"

#include <errno.h>
#include <stdlib.h>

static Arena arena;
static Request request;
static const char *edited_path, *empty_ptx_path, *messages_path;

static void name_files(void) {
    edited_path = scratch_path("edited.ii");
    empty_ptx_path = scratch_path("empty.ptx");
    messages_path = scratch_path("messages");
    request.lowered_path =
        request.lowered_path ? request.lowered_path : scratch_path("lowered.gpu");
    request.stub_path = request.stub_path ? request.stub_path : scratch_path("host.stub.c");
    request.host_c_path = request.host_c_path ? request.host_c_path : scratch_path("host.c");
}

typedef struct {
    const char *stub_path, *host_c_path;
    bool allows_wide_integers;
    bool for_device_only; // It reuses the first run's module id, whose warnings were shown.
} FrontEndRun;

// Returns whether it succeeded. Its messages are left in a file.
static bool run_front_end(const Source *cpp, FrontEndRun settings) {
    source_write(cpp, edited_path);
    Command command = {.standard_error = fopen(messages_path, "w")};
    if (!command.standard_error)
        fatal("cannot write %s: %s", messages_path, strerror(errno));
    command_add(&command, "%s", request.toolkit_cicc_path);
    FOR_EACH(flag, request.front_end_flags)
        if (!settings.for_device_only ||
            (strcmp(*flag, "--gen_module_id_file") != 0 && strcmp(*flag, "-w") != 0))
            command_add(&command, "%s", *flag);
    if (!settings.allows_wide_integers)
        command_add(&command, "--no-device-int128");
    if (settings.for_device_only)
        command_add(&command, "-w");
    if (!request.syntax_only)
        command_add(&command, "--device-syntax-only");
    command_add_option(&command, "--gen_c_file_name", settings.host_c_path);
    command_add_option(&command, "--stub_file_name", settings.stub_path);
    command_add_option(&command, "--gen_device_file_name", request.lowered_path);
    command_add(&command, "%s", edited_path);
    command_add_option(&command, "-o", empty_ptx_path);
    int status = command_exit_status(&command);
    fclose(command.standard_error);
    return status == 0;
}

static const char *front_end_messages(void) {
    return read_file(&arena, messages_path).bytes;
}

// Returns whether the device code has 128-bit integers, in which case the lowered C is wrong.
static bool lower_for_host(const Source *cpp) {
    FrontEndRun settings = {.stub_path = request.stub_path, .host_c_path = request.host_c_path};
    bool succeeded = run_front_end(cpp, settings);
    settings.allows_wide_integers = !succeeded && complains_of_wide_integers(front_end_messages());
    if (settings.allows_wide_integers)
        succeeded = run_front_end(cpp, settings);
    fputs(front_end_messages(), stderr);
    if (!succeeded)
        exit(EXIT_INPUT_ERROR);
    return settings.allows_wide_integers;
}

static Source *lower_for_device(Source *cpp, const char *limit) {
    FrontEndRun settings = {.stub_path = scratch_path("device.stub.c"),
                            .host_c_path = scratch_path("device.c"),
                            .for_device_only = true};
    if (!run_front_end(cpp, settings) &&
        !(settle_conditionals(cpp, front_end_messages()) && run_front_end(cpp, settings))) {
        fputs(front_end_messages(), stderr);
        fatal("nvcc accepts this file, but %s", limit);
    }
    Source *lowered = source_read(&arena, request.lowered_path);
    restore_host_names(lowered, source_read(&arena, request.stub_path),
                       source_read(&arena, settings.stub_path));
    return lowered;
}

static void write_lowered_c(void) {
    Source *cpp = source_read(&arena, request.input_path), *lowered;
    expose_builtin_types(cpp);
    mark_kernel_attributes(cpp);
    if (lower_for_host(cpp)) {
        replace_wide_integers(cpp);
        lowered = lower_for_device(cpp, "nvopencc puts a class in place of __int128, which cannot "
                                        "be used as above; a cast usually helps");
    } else {
        lowered = source_read(&arena, request.lowered_path);
    }
    uint32_t edit_count = cpp->edits.count;
    keep_alignment_of_empty_bases(cpp, lowered);
    if (cpp->edits.count > edit_count)
        lowered = lower_for_device(cpp, "nvopencc cannot tell how the class above is aligned by an "
                                        "empty base or member; align something with data instead");
    edit_count = cpp->edits.count;
    Map shadowed = find_shadowed_names(lowered);
    if (shadowed.count)
        move_shadowed_variables(cpp, &shadowed);
    if (cpp->edits.count > edit_count)
        lowered = lower_for_device(cpp, "nvopencc cannot keep a global variable apart from a local "
                                        "one of the same name; rename one of them");
    if (shadowed.count)
        separate_shadowing_names(cpp, lowered, &shadowed);
    restore_kernel_attributes(lowered);
    restore_alignment_of_flattened_bases(lowered);
    if (lowered->edits.count)
        source_write(lowered, request.lowered_path);
}

int main(int count, char **arguments) {
    (void)count;
    program_invocation_short_name = "nvcc-open";
    report_crashes();
    request = read_request(&arena, arguments + 1);
    make_scratch_folder();
    name_files();
    write_lowered_c();
    const char *empty_ptx = read_file(&arena, empty_ptx_path).bytes;
    if (!request.syntax_only)
        return compile(&arena, &request, empty_ptx);
    Output output = output_open(request.output_path);
    fputs(empty_ptx, output.stream);
    output_commit(&output);
    return 0;
}
