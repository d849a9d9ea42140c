// An entry of the log is the identity of the file that the message was printed on, a space, the
// message and a NUL.
#include "ir_tools/ptxsim/device/refusal_log.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *standard_error_identity(void) {
    static char text[64];
    struct stat file = {0};
    fstat(STDERR_FILENO, &file);
    snprintf(text, sizeof text, "%lx:%lx", (unsigned long)file.st_dev, (unsigned long)file.st_ino);
    return text;
}

void print_refusal(const char *message) {
    fprintf(stderr, "ptxsim: error: %s\n", message);
    const char *path = getenv(REFUSAL_LOG_VARIABLE);
    int log = path ? open(path, O_WRONLY | O_APPEND) : -1;
    if (log < 0)
        return;
    dprintf(log, "%s in %s: %s%c", standard_error_identity(), program_invocation_short_name,
            message, 0);
    close(log);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(left, right);
}

bool repeat_refusals(const char *path) {
    FILE *log = fopen(path, "r");
    if (!log)
        return false;
    void *printed = NULL;
    char *entry = NULL;
    size_t capacity = 0;
    bool has_entries = false;
    while (getdelim(&entry, &capacity, 0, log) > 0) {
        has_entries = true;
        char *message = entry;
        bool was_seen = !strcmp(strsep(&message, " "), standard_error_identity());
        if (!message || was_seen || tfind(message, &printed, compare_texts))
            continue;
        tsearch(strdup(message), &printed, compare_texts);
        fprintf(stderr, "ptxsim: error: %s\n", message);
    }
    tdestroy(printed, free);
    free(entry);
    fclose(log);
    return has_entries;
}
