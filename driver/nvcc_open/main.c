// nvcc-open: the user's own nvcc, with nvopencc as its device compiler.
//
// nvcc finds its device compiler, cicc, through a variable that its profile sets, and the
// environment cannot override a profile. So we ask nvcc what the profile comes to, put that in the
// environment with the one variable changed, and become `nvcc --dont-use-profile`. No file is
// written, so there is nothing to clean up and nothing for parallel builds to share.

#include "common/support/diagnostics.h"
#include "common/support/files.h"
#include "driver/nvcc_open/flags.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NVCC_VARIABLE "NVOPENCC_NVCC"
#define ASKING_VARIABLE "NVOPENCC_ASKING_NVCC"
#define SETTING_PREFIX "#$ "

static Arena arena;

static bool is_option(const char *argument, const char *long_name, const char *short_name) {
    return strcmp(argument, long_name) == 0 || strcmp(argument, short_name) == 0;
}

// Separates the options for nvopencc from those for nvcc.
static void read_arguments(char **next, Words *for_nvcc, Words *for_nvopencc) {
    for (; *next; next++) {
        char *equals = strchr(*next, '=');
        const char *name = equals ? arena_string(&arena, *next, equals - *next) : *next;
        if (!is_option(name, "--opencc-options", "-Xopencc"))
            PUSH(&arena, *for_nvcc, *next);
        else if (!equals && !next[1])
            fatal("%s needs a list of options for nvopencc", name);
        else
            split_flags(&arena, for_nvopencc, equals ? equals + 1 : *++next, ", \t\n");
    }
}

// The NAME=value lines that open a dry run, and then nvcc's own path: the profile changes PATH, on
// which another link to nvcc may then come first.
static Words ask_for_settings(void) {
    const char *question =
        "unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS; nvcc=$(command -v \"$" NVCC_VARIABLE "\") && "
        "\"$nvcc\" --dryrun -x cu -E /dev/null 2>&1 && "
        "printf '" SETTING_PREFIX NVCC_VARIABLE "=%s\\n' \"$nvcc\"";
    setenv(ASKING_VARIABLE, "1", true);
    FILE *answer = popen(question, "r");
    if (!answer)
        fatal("cannot run nvcc: %s", strerror(errno));
    Words settings = {0};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, answer) > 0;) {
        char *setting = line + strspn(line, SETTING_PREFIX);
        if (setting > line && setting[strcspn(setting, " =")] == '=')
            PUSH(&arena, settings, arena_string(&arena, setting, strcspn(setting, "\n")));
    }
    free(line);
    pclose(answer);
    unsetenv(ASKING_VARIABLE);
    if (settings.count == 0)
        fatal("cannot run '%s': put the CUDA toolkit's nvcc on PATH, or its path in " NVCC_VARIABLE,
              getenv(NVCC_VARIABLE));
    return settings;
}

// Before CUDA 12.4, nvcc looks for cicc on PATH instead.
static void redirect_cicc(void) {
    const char *ours = path_beside_program(&arena, "../lib/nvopencc/stand-in");
    const char *theirs = getenv("CICC_PATH"), *top = getenv("TOP");
    if (access(arena_format(&arena, "%s/cicc", ours), X_OK) != 0)
        fatal("cannot run %s/cicc: %s", ours, strerror(errno));
    if (!theirs && !top)
        fatal("cannot tell where the CUDA toolkit of '%s' is", getenv(NVCC_VARIABLE));
    setenv(TOOLKIT_CICC_VARIABLE, theirs ? theirs : arena_format(&arena, "%s/nvvm/bin", top), true);
    setenv("CICC_PATH", ours, true);
    setenv("PATH", arena_format(&arena, "%s:%s", ours, getenv("PATH")), true);
}

// CMake finds the toolkit by reading the settings in verbose output, where the profile puts them.
static void show_settings_if_verbose(Words settings, Words arguments) {
    bool verbose = false;
    FOR_EACH(argument, arguments)
        verbose |=
            is_option(*argument, "--verbose", "-v") || is_option(*argument, "--dryrun", "-dryrun");
    if (!verbose)
        return;
    FOR_EACH(setting, settings) {
        const char *name = arena_string(&arena, *setting, strcspn(*setting, "="));
        fprintf(stderr, SETTING_PREFIX "%s=%s\n", name, getenv(name));
    }
}

int main(int count, char **arguments) {
    (void)count;
    if (getenv(ASKING_VARIABLE))
        return EXIT_INPUT_ERROR; // `nvcc` is this program again. The first one will say so.
    setenv(NVCC_VARIABLE, "nvcc", false);

    Words for_nvcc = {0}, for_nvopencc = {0};
    if (getenv("OPENCC_FLAGS"))
        split_flags(&arena, &for_nvopencc, getenv("OPENCC_FLAGS"), " \t\n");
    read_arguments(arguments + 1, &for_nvcc, &for_nvopencc);
    export_flags(&arena, for_nvopencc);

    Words settings = ask_for_settings();
    FOR_EACH(setting, settings)
        putenv((char *)*setting);
    redirect_cicc();
    show_settings_if_verbose(settings, for_nvcc);

    // nvcc insists on a folder for libdevice, but only cicc would read it. CCCL's own uses of
    // 128-bit integers would send every file that includes it the slow way round.
    const char *ours[] = {getenv(NVCC_VARIABLE), "--dont-use-profile", "--libdevice-directory",
                          getenv("CICC_PATH"), "-DCCCL_DISABLE_INT128_SUPPORT"};
    const char **command = NEW_ARRAY(&arena, const char *, COUNT_OF(ours) + for_nvcc.count + 1);
    const char **end = mempcpy(command, ours, sizeof ours);
    FOR_EACH(argument, for_nvcc)
        *end++ = *argument;
    execvp(command[0], (char **)command);
    fatal("cannot run '%s': %s", command[0], strerror(errno));
}
