#include "driver/nvcc_open/cicc/scratch.h"

#include "common/support/diagnostics.h"
#include "driver/process.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static Arena arena;
static const char *folder;
static DIR *listing; // Opened early, so that a signal handler need allocate nothing.
static struct sigaction earlier_actions[NSIG];

static void empty_folder(void) {
    rewinddir(listing);
    for (struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
}

// The earlier action removes the folder itself.
static void on_signal(int number) {
    empty_folder();
    sigaction(number, &earlier_actions[number], NULL);
    raise(number);
}

void make_scratch_folder(void) {
    folder = make_temporary_folder();
    setenv("TMPDIR", folder, true);
    if (!(listing = opendir(folder)))
        fatal("cannot read the temporary folder %s", folder);
    atexit(empty_folder);
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (const int *number = signals; number < signals + COUNT_OF(signals); number++)
        if (sigaction(*number, NULL, &earlier_actions[*number]) == 0 &&
            earlier_actions[*number].sa_handler != SIG_IGN)
            sigaction(*number, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

const char *scratch_path(const char *name) {
    return arena_format(&arena, "%s/%s", folder, name);
}
