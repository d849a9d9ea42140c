// Numbers the optional transformations from 1, and refuses those past the limit. Up to the limit a
// compilation goes exactly as it does without one, so a binary search finds a guilty one.
#include "common/support/trace_flags.h"

#include "common/support/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static Arena arena;
static int offered;
static const char *at_limit = "";

static const char *describe(const char *what) {
    return arena_format(&arena, "%s, in pass %s, in function %s of %s", what, diagnostics.phase,
                        diagnostics.function ? diagnostics.function : "(none)",
                        options.source_path);
}

bool transformation_allowed(const char *what) {
    int limit = options.transformation_limit;
    bool is_allowed = ++offered <= limit || limit == NOT_GIVEN;
    if (offered == limit)
        at_limit = describe(what);
    if (options.list_transformations)
        fprintf(stderr, "transformation %d%s: %s\n", offered, is_allowed ? "" : " (skipped)",
                describe(what));
    return is_allowed;
}

void log_transformations(void) {
    const char *path = getenv(BISECT_LOG_VARIABLE);
    if (!path)
        return;
    FILE *log = fopen(path, "a");
    if (!log || fprintf(log, "%d\t%s\n", offered, at_limit) < 0 || fclose(log) != 0)
        fatal("cannot write %s: %s", path, strerror(errno));
}
