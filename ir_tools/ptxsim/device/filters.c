#include "ir_tools/ptxsim/device/filters.h"

#include "ir_tools/ptxsim/device/settings.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const finding_names[] = {"barrier", "local-atomic", "async", "race",
                                            "uninitialized"};
static const char blanks[] = " \t\r\n";

static VECTOR(const char *) suppressions[FINDING_COUNT];

static char *trimmed(char *text) {
    text += strspn(text, blanks);
    for (size_t length = strlen(text); length && strchr(blanks, text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

// line: [ kind ":" pattern ] [ "#" comment ]
static bool add_suppression(char *line) {
    line[strcspn(line, "#")] = '\0';
    const char *kind = trimmed(strsep(&line, ":"));
    if (!line)
        return !*kind;
    const char *pattern = trimmed(line);
    for (Finding finding = 0; finding < FINDING_COUNT; finding++)
        if (*pattern && !strcmp(kind, finding_names[finding])) {
            PUSH(&sim_arena, suppressions[finding], arena_format(&sim_arena, "%s", pattern));
            return true;
        }
    return false;
}

void read_suppressions(const char *path) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0, mark_size = strlen(byte_order_mark);
    ssize_t length;
    for (unsigned number = 1; file && (length = getline(&line, &capacity, file)) > 0; number++) {
        if (strlen(line) != (size_t)length)
            sim_refuse("'%s' has NUL bytes, as UTF-16 does; save it as UTF-8", path);
        if (!add_suppression(strncmp(line, byte_order_mark, mark_size) ? line : line + mark_size))
            sim_refuse("%s:%u: a suppression is KIND:PATTERN, and the kinds are race, "
                       "uninitialized, barrier, local-atomic and async",
                       path, number);
    }
    if (!file || ferror(file))
        sim_refuse("cannot read '%s': %s", path, strerror(errno));
    free(line);
    fclose(file);
}

// A mangled name holds each identifier after its length, so `scale` finds _Z5scalePf.
static bool matches_name(const char *pattern, const char *name) {
    if (!fnmatch(pattern, name, 0))
        return true;
    Arena scratch = {0};
    const char *identifier = arena_format(&scratch, "%zu%s", strlen(pattern), pattern);
    bool is_part = !strncmp(name, "_Z", 2) && strstr(name, identifier);
    arena_release(&scratch);
    return is_part;
}

// The pattern may leave out the line, and any of the file's leading folders.
static bool matches_line(const char *pattern, const char *file, uint32_t line) {
    Arena scratch = {0};
    bool matches = false;
    for (const char *tail = file; tail && !matches;) {
        matches = !fnmatch(pattern, tail, 0) ||
                  !fnmatch(pattern, arena_format(&scratch, "%s:%u", tail, line), 0);
        const char *slash = strchr(tail, '/');
        tail = slash ? slash + 1 : NULL;
    }
    arena_release(&scratch);
    return matches;
}

static bool matches_place(const char *pattern, const Place *place) {
    for (const SourceLine *source = place->source; source; source = source->inlined_at)
        if (matches_line(pattern, source->file, source->line))
            return true;
    return matches_name(pattern, place->function) ||
           matches_line(pattern, place->file, place->line);
}

bool is_suppressed(Thread thread, Finding finding, const Place *other) {
    const void *warp = thread.block->warps[thread.warp];
    FOR_EACH(pattern, suppressions[finding]) {
        if (other && matches_place(*pattern, other))
            return true;
        Place place;
        for (unsigned depth = 0; engine_of(thread.block)->describe_place(warp, depth, &place);
             depth++)
            if (matches_place(*pattern, &place))
                return true;
    }
    return false;
}

static bool has_skipped_kernel, has_checked_kernel;

bool is_checked(const SimKernel *kernel) {
    const char *list = settings()->checked_kernels;
    if (!list)
        return true;
    Arena scratch = {0};
    bool is_listed = false;
    for (char *rest = arena_string(&scratch, list, strlen(list)); rest && !is_listed;)
        is_listed = matches_name(trimmed(strsep(&rest, ",")), kernel->info.name);
    arena_release(&scratch);
    has_checked_kernel |= is_listed;
    has_skipped_kernel |= !is_listed;
    return is_listed;
}

void note_unused_filter(void) {
    if (has_skipped_kernel && !has_checked_kernel)
        fprintf(stderr, "ptxsim: note: no kernel that ran was checked, since none is named '%s'\n",
                settings()->checked_kernels);
}
