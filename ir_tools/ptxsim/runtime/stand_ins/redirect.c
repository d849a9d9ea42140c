// Sends the loader to the stand-ins whenever it is about to open a library that they replace.
//
// LD_LIBRARY_PATH alone loses to DT_RPATH, and to dlopen of a whole path, which Python's packages
// use. This is an auditing library: `ptxsim` names it in LD_AUDIT, and the loader of every process
// below asks it about each name and each path that it tries. See rtld-audit(7).
#include "ir_tools/ptxsim/runtime/stand_ins/redirect.h"

#include "ir_tools/ptxsim/device/refusal_log.h"
#include "ir_tools/ptxsim/ptxsim.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A wheel renames the libraries that it bundles, as in libcudart-1a2b3c4d.so.12.6.77.
static const struct {
    const char *pattern, *stand_in;
} replacements[] = {
    {"libcuda.so*", "libcuda.so.1"},
    {"libcudart?(-*).so.12?(.*)", "libcudart.so.12"},
    {"libcudart?(-*).so.13?(.*)", "libcudart.so.13"},
    {"libcublas?(-*).so.12?(.*)", "libcublas.so.12"},
    {"libcublas?(-*).so.13?(.*)", "libcublas.so.13"},
};

bool has_started;

static const char *stand_in_for(const char *file) {
    for (size_t index = 0; index < COUNT_OF(replacements); index++)
        if (!fnmatch(replacements[index].pattern, file, FNM_EXTMATCH))
            return replacements[index].stand_in;
    return NULL;
}

static char *path_beside_this_library(const char *file) {
    static char path[PATH_MAX];
    Dl_info self;
    dladdr(&has_started, &self);
    int folder_length = (int)(basename(self.dli_fname) - self.dli_fname);
    snprintf(path, sizeof path, "%.*s%s", folder_length, self.dli_fname, file);
    return path;
}

// Later on, the program may only be looking for whichever release is installed.
static void refuse_other_runtime(const char *name) {
    if (has_started || fnmatch("libcudart.so.*", name, 0))
        return;
    char message[PATH_MAX];
    snprintf(message, sizeof message,
             "the program uses %s, and ptxsim stands in only for the runtime of CUDA 12 or 13. "
             "Build it with one of those",
             name);
    print_refusal(message);
    _exit(SIM_EXIT_CANNOT_RUN);
}

unsigned la_version(unsigned version) {
    return MIN(version, LAV_CURRENT);
}

void la_preinit(uintptr_t *cookie) { // NOLINT(readability-non-const-parameter)
    (void)cookie;
    has_started = true;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    (void)cookie, (void)flag;
    if (strncmp(basename(name), "libcu", strlen("libcu")) != 0)
        return (char *)name;
    // A link such as libcudart.so says which release it is only by where it leads.
    char target[PATH_MAX];
    bool is_path = strchr(name, '/');
    const char *stand_in =
        stand_in_for(basename(is_path && realpath(name, target) ? target : name));
    if (!stand_in)
        refuse_other_runtime(name);
    // A wheel's name is redirected only once it is found, so that the loader keeps it as an alias.
    if (!stand_in || (!is_path && strchr(name, '-')))
        return (char *)name;
    return path_beside_this_library(stand_in);
}
