// nvcc-open: the user's own nvcc, with nvopencc as its device compiler.
//
// nvcc finds its device compiler, cicc, through a variable that its profile sets, and the
// environment cannot override a profile. So we ask nvcc what the profile comes to, put that in the
// environment with the one variable changed, and run `nvcc --dont-use-profile`. No file is
// written, so there is nothing to clean up and nothing for parallel builds to share.

#include "common/support/diagnostics.h"
#include "common/support/files.h"
#include "driver/nvcc_open/arguments.h"
#include "driver/nvcc_open/caches.h"
#include "driver/nvcc_open/encodings.h"
#include "driver/nvcc_open/toolkit.h"
#include "driver/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Arena arena;

// Returns the toolkit's own cicc. Before CUDA 12.4, nvcc looks for cicc on PATH instead.
static const char *redirect_cicc(const Toolkit *toolkit) {
    unsetenv("CICC_PATH"); // A build that nvcc-open started has ours there.
    FOR_EACH(setting, toolkit->settings)
        putenv((char *)*setting);
    const char *ours = path_beside_program(&arena, "../lib/nvopencc/stand-in");
    const char *theirs = getenv("CICC_PATH"), *top = getenv("TOP");
    if (access(arena_format(&arena, "%s/cicc", ours), X_OK) != 0)
        fatal("cannot run %s/cicc: %s", ours, strerror(errno));
    if (!theirs && !top)
        fatal("cannot tell where the CUDA toolkit of '%s' is", toolkit->nvcc);
    const char *front_end = theirs ? arena_format(&arena, "%s/cicc", theirs)
                                   : arena_format(&arena, "%s/nvvm/bin/cicc", top);
    setenv("CICC_PATH", ours, true);
    setenv("PATH", arena_format(&arena, "%s:%s", ours, getenv("PATH")), true);
    return front_end;
}

// nvcc runs ptxas by its bare name.
static void redirect_ptxas(void) {
    const char *ours = path_beside_program(&arena, "../lib/nvopencc/assembler");
    if (access(arena_format(&arena, "%s/ptxas", ours), X_OK) != 0)
        fatal("cannot run %s/ptxas: %s", ours, strerror(errno));
    setenv("PATH", arena_format(&arena, "%s:%s", ours, getenv("PATH")), true);
}

// As the profile would. CMake finds the toolkit by them, and sccache replays a dry run with them.
static void show_settings(const Toolkit *toolkit) {
    FOR_EACH(setting, toolkit->settings) {
        const char *name = arena_string(&arena, *setting, strcspn(*setting, "="));
        fprintf(stderr, "#$ %s=%s\n", name, getenv(name));
    }
}

// As nvcc chooses it. The option may name a folder.
static const char *host_compiler(const Arguments *arguments) {
    const char *named = arguments->host_compiler ? arguments->host_compiler : getenv("NVCC_CCBIN");
    if (!named || !*named)
        return "gcc";
    const char *in_folder = arena_format(&arena, "%s/gcc", named);
    return access(in_folder, X_OK) == 0 ? in_folder : named;
}

static Command nvcc_command(const Toolkit *toolkit, const char *front_end, const char *fingerprint,
                            const Arguments *arguments) {
    Command command = {0};
    command_add(&command, "%s", toolkit->nvcc);
    command_add(&command, "--dont-use-profile");
    // nvcc insists on this folder, but only cicc would read it. As two words, the option also makes
    // an sccache that is named nvcc stand aside: it cannot replay a dry run that has no profile.
    command_add_option(&command, "--libdevice-directory", getenv("CICC_PATH"));
    command_add(&command, "-D__NVOPENCC__");
    command_add(&command, "%s", option_for_stand_in(&arena, FRONT_END_FLAG, front_end));
    command_add(&command, "%s",
                option_for_stand_in(&arena, HOST_COMPILER_FLAG, host_compiler(arguments)));
    FOR_EACH(flag, arguments->for_nvopencc)
        command_add(&command, "%s", option_for_stand_in(&arena, COMPILER_FLAG, *flag));
    command_add(&command, "%s", option_for_stand_in(&arena, FINGERPRINT_FLAG, fingerprint));
    FOR_EACH(word, arguments->for_nvcc)
        command_add(&command, "%s", *word);
    return command;
}

int main(int count, char **command_line) {
    (void)count;
    program_invocation_short_name = "nvcc-open"; // It may have been run through a link named nvcc.
    answer_if_asked();
    const char *fingerprint = take_fingerprint(&arena);
    Arguments arguments = read_arguments(&arena, command_line + 1);
    refuse_utf16_sources(&arguments);
    Toolkit toolkit = find_toolkit(&arena);
    const char *front_end = redirect_cicc(&toolkit);
    if (arguments.uses_ptxas_open) {
        redirect_ptxas();
        fingerprint = arena_format(&arena, "%s_open", fingerprint);
    }
    if (arguments.is_verbose)
        show_settings(&toolkit);
    include_fingerprint_for_ccache(&arena, fingerprint);

    Command command = nvcc_command(&toolkit, front_end, fingerprint, &arguments);
    int status = command_exit_status(&command);
    if (status)
        explain_encodings(&arena, &arguments);
    // Build systems find nvcc's version by the word "release" or the last V, so this has neither.
    else if (arguments.asks_version)
        printf("Device code by nvopencc " NVOPENCC_VERSION ", build %s\n", build_id);
    return status;
}
