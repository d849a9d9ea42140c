// The other half of redirect.so, which makes up for what auditing costs.
//
// With an auditing library, glibc's loader sizes static thread-local storage before it has seen the
// program's libraries. One that needs much, as jemalloc and ThreadSanitizer do, would fail to load.
// None of the program has run by then, so it is started again with more room.
#include "ir_tools/ptxsim/runtime/stand_ins/redirect.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TUNABLES "GLIBC_TUNABLES"
#define ROOM_TUNABLE "glibc.rtld.optional_static_tls="

enum { USUAL_ROOM = 512 };

static char **arguments;

__attribute__((constructor)) static void keep_arguments(int count, char **words) {
    (void)count;
    arguments = words;
}

static size_t static_storage_of(const struct link_map *library) {
    bool is_static = false;
    for (const ElfW(Dyn) *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        is_static |= entry->d_tag == DT_FLAGS && entry->d_un.d_val & DF_STATIC_TLS;
    // The program itself has no name here, and its storage is counted already.
    if (!is_static || !*library->l_name)
        return 0;
    const ElfW(Ehdr) *file = (const void *)library->l_addr;
    const ElfW(Phdr) *segments = (const void *)(library->l_addr + file->e_phoff);
    for (unsigned index = 0; index < file->e_phnum; index++)
        if (segments[index].p_type == PT_TLS)
            return segments[index].p_memsz + segments[index].p_align;
    return 0;
}

// The last setting of a tunable is the one that counts.
static size_t room_given_by(const char *tunables) {
    size_t room = USUAL_ROOM;
    for (const char *rest = tunables; (rest = strstr(rest, ROOM_TUNABLE));)
        room = strtoul(rest += strlen(ROOM_TUNABLE), NULL, 0);
    return room;
}

// NOLINTNEXTLINE(readability-non-const-parameter,readability-inconsistent-*)
unsigned la_objopen(struct link_map *library, Lmid_t space, uintptr_t *cookie) {
    (void)space, (void)cookie;
    static size_t needed;
    if (has_started)
        return 0;
    needed += static_storage_of(library);
    const char *tunables = getenv(TUNABLES) ? getenv(TUNABLES) : "";
    char *larger, program[PATH_MAX];
    if (needed <= room_given_by(tunables) || !realpath("/proc/self/exe", program) ||
        asprintf(&larger, "%s%s" ROOM_TUNABLE "%zu", tunables, *tunables ? ":" : "",
                 needed + USUAL_ROOM) < 0)
        return 0;
    setenv(TUNABLES, larger, true);
    execv(program, arguments);
    return 0;
}
