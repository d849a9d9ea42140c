#include "driver/nvcc_open/flags.h"

#include "common/support/diagnostics.h"

#include <stdlib.h>
#include <string.h>

void split_flags(Arena *arena, Words *flags, const char *text, const char *separators) {
    const char *next = text;
    while (*(next += strspn(next, separators))) {
        char *flag = arena_allocate(arena, strlen(next) + 1), *end = flag, quote = 0;
        for (; *next && (quote || !strchr(separators, *next)); next++) {
            if (*next == '\\' && next[1] && quote != '\'')
                *end++ = *++next;
            else if (*next == quote)
                quote = 0;
            else if (!quote && (*next == '"' || *next == '\''))
                quote = *next;
            else
                *end++ = *next;
        }
        if (quote)
            fatal("a quote is not closed in the options for nvopencc: %s", text);
        PUSH(arena, *flags, flag);
    }
}

void export_flags(Arena *arena, Words flags) {
    const char *text = "";
    FOR_EACH(flag, flags)
        text = arena_format(arena, "%s%s" FLAG_END, text, *flag);
    setenv(FLAGS_VARIABLE, text, true);
}

void import_flags(Arena *arena, Words *flags) {
    const char *text = getenv(FLAGS_VARIABLE), *end;
    for (; text && (end = strstr(text, FLAG_END)); text = end + 1)
        PUSH(arena, *flags, arena_string(arena, text, end - text));
}
