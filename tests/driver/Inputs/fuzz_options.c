// A libFuzzer target: each line of the input is one word of a stage's command line.
// The build renames exit, so that a refused option ends only the current input.
#include "common/support/options_table.h"
#include "common/support/trace_flags.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf after_command_line;

void leave_command_line(int status) {
    if (status != EXIT_SUCCESS && status != EXIT_INPUT_ERROR)
        abort();
    longjmp(after_command_line, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Options defaults;
    static bool enabled;
    if (pass_settings.count == 0) {
        defaults = options;
        declare_pass("VHO", "switch", "vho", "a required pass", NULL);
        declare_pass("WOPT", "gvn", "opt", "an optional pass", &enabled);
        declare_pass("CG", "vector_loadstore", "ebo", "an optional pass", &enabled);
    }
    options = defaults;
    diagnostics = (Diagnostics){0};
    accepted_options.count = 0;

    // Options keep pointers into their words.
    static char *words[64];
    static int count;
    char *text = strndup((const char *)data, size);
    count = 1;
    for (char *word = strtok(text, "\n"); word && count < 64; word = strtok(NULL, "\n"))
        words[count++] = (char *)intern(word);
    free(text);

    if (!setjmp(after_command_line))
        read_command_line(stage_flags, count, words);
    if (!setjmp(after_command_line))
        finish_options();
    return 0;
}
