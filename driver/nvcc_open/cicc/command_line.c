#include "driver/nvcc_open/cicc/command_line.h"

#include "common/support/diagnostics.h"

#include <stdlib.h>
#include <string.h>

// A flag that ends in = takes its value from the same word, and one that ends in a space from the
// next. nvopencc's flag gets that value at its end.
static const struct {
    const char *theirs, *ours;
} translations[] = {
    {"-arch ", "-TARG:"},
    {"-m32", "-m32"},
    {"-ftz=", "-CG:ftz="},
    {"-prec_div=", "-CG:prec_div="},
    {"-prec_sqrt=", "-CG:prec_sqrt="},
    {"-fmad=", "-CG:fmad="},
    {"-maxreg ", "-CG:maxreg="},
    {"-fast-math", "-OPT:fast_math"},
    {"-kernel-params-are-restrict", "-OPT:alias=restrict"},
    {"-g", "-g"},
    {"-O0", "-O0"},
    {"-generate-line-info", "-lineinfo"},
    {"-show-src", "-LIST:source"},
    {"--device-c", "-rdc"},
    {"--partial-link", "-rdc"},
    {"-w", "-w"},
    {"--promote_warnings", "-Werror"},
};

static const struct {
    const char *flag, *feature;
} refusals[] = {
    {"-olto", "link-time optimization (-dlto)"},
    {"-lto", "link-time optimization (-dlto)"},
    {"--emit-lifetime-intrinsics", "OptiX IR (--optix-ir)"},
    {"--emit-optix-ir", "OptiX IR (--optix-ir)"},
};

static void translate(Arena *arena, Request *request, char **argument) {
    for (size_t row = 0; row < COUNT_OF(refusals); row++)
        if (strcmp(*argument, refusals[row].flag) == 0)
            fatal("nvopencc writes PTX only, and does not support %s", refusals[row].feature);
    for (size_t row = 0; row < COUNT_OF(translations); row++) {
        const char *theirs = translations[row].theirs;
        size_t length = strcspn(theirs, " ");
        const char *rest = *argument + length;
        if (strncmp(*argument, theirs, length) != 0 || (*rest && theirs[length - 1] != '='))
            continue;
        const char *value = theirs[length] && argument[1] ? argument[1] : rest;
        PUSH(arena, request->compiler_flags,
             arena_format(arena, "%s%s", translations[row].ours, value));
    }
}

// What -keep and the traces name their files after.
static const char *stem_flag(Arena *arena, const char *source_path) {
    const char *name = basename(source_path), *suffix = strrchr(name, '.');
    return arena_format(arena, "--stem=%.*s", (int)(suffix ? suffix - name : (long)strlen(name)),
                        name);
}

static const char **path_set_by(Request *request, const char *flag) {
    return strcmp(flag, "-o") == 0                       ? &request->output_path
           : strcmp(flag, "--gen_device_file_name") == 0 ? &request->lowered_path
           : strcmp(flag, "--stub_file_name") == 0       ? &request->stub_path
           : strcmp(flag, "--gen_c_file_name") == 0      ? &request->host_c_path
                                                         : NULL;
}

// Under -ptx nvcc names no file for the lowered C. If it is keeping its other files, we add ours.
static const char *kept_lowered_path(Arena *arena, const char *input_path) {
    const char *suffix = strstr(basename(input_path), ".cpp1.ii");
    if (!suffix || strncmp(basename(input_path), "tmpxft_", strlen("tmpxft_")) == 0)
        return NULL;
    return arena_format(arena, "%.*s.cudafe1.gpu", (int)(suffix - input_path), input_path);
}

Request read_request(Arena *arena, char **arguments) {
    Request request = {0};
    for (char **next = arguments; *next; next++) {
        const char **path = path_set_by(&request, *next);
        if (path && next[1]) {
            *path = *++next;
        } else if (**next != '-' && next[1] && strcmp(next[1], "-o") == 0) {
            request.input_path = *next;
        } else {
            translate(arena, &request, next);
            if (strcmp(*next, "--orig_src_file_name") == 0 && next[1])
                PUSH(arena, request.compiler_flags, stem_flag(arena, next[1]));
            request.syntax_only |= strcmp(*next, "--device-syntax-only") == 0;
            PUSH(arena, request.front_end_flags, *next);
        }
    }
    const char *toolkit = getenv(TOOLKIT_CICC_VARIABLE);
    if (!request.input_path || !request.output_path || !toolkit)
        fatal("this program stands in for cicc, and only nvcc-open should run it");
    request.toolkit_cicc_path = arena_format(arena, "%s/cicc", toolkit);
    if (!request.lowered_path)
        request.lowered_path = kept_lowered_path(arena, request.input_path);
    return request;
}
