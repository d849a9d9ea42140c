#include "driver/nvcc_open/cicc/compile.h"

#include "common/support/diagnostics.h"
#include "common/support/files.h"
#include "driver/process.h"

#include <string.h>

// Inline PTX may need all that the toolkit has, so its version is ours.
static const char *ptx_version_flag(Arena *arena, const char *empty_ptx) {
    const char *directive = "\n.version ", *version = strstr(empty_ptx, directive);
    if (!version)
        fatal("the toolkit's cicc wrote no PTX version");
    version += strlen(directive);
    return arena_format(arena, "-TARG:ptx=%.*s", (int)strcspn(version, "\n"), version);
}

int compile(Arena *arena, const CiccRequest *request, const char *empty_ptx) {
    Command command = {0};
    command_add(&command, "%s", path_beside_program(arena, "../../../bin/nvopencc"));
    command_add(&command, "%s", ptx_version_flag(arena, empty_ptx));
    FOR_EACH(flag, request->compiler_flags)
        command_add(&command, "%s", *flag);
    command_add(&command, "%s", request->lowered_path);
    command_add_option(&command, "-o", request->output_path);
    return command_exit_status(&command);
}
