// Runs a CUDA program, and whatever that starts, with the stand-ins in place of NVIDIA's libraries.

#include "common/support/files.h"
#include "ir_tools/ptxsim/command.h"
#include "ir_tools/ptxsim/device/process.h"
#include "ir_tools/ptxsim/device/refusal_log.h"
#include "ir_tools/ptxsim/device/settings.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Arena arena;

// A bare name means the file in this folder if there is one, or else a search of PATH.
static const char *find_program(const char *name) {
    if (strchr(name, '/'))
        return name;
    const char *folders = arena_format(&arena, ".:%s", getenv("PATH") ? getenv("PATH") : "");
    for (const char *folder = folders; *folder; folder += *folder == ':') {
        size_t length = strcspn(folder, ":");
        const char *path = arena_format(&arena, "%.*s/%s", (int)length, folder, name);
        struct stat file;
        if (!stat(path, &file) && S_ISREG(file.st_mode) && !access(path, X_OK))
            return path;
        folder += length;
    }
    return name;
}

static void prepend(const char *variable, const char *item) {
    const char *others = getenv(variable);
    if (others && !strncmp(others, item, strlen(item)))
        return;
    setenv(variable, others && *others ? arena_format(&arena, "%s:%s", item, others) : item, true);
}

static _Noreturn void become_program(char **words) {
    const char *folder = path_beside_program(&arena, "../lib/nvopencc/ptxsim");
    if (strpbrk(folder, ":;"))
        sim_refuse("the loader cannot take a path with ':' or ';'. Move '%s'", folder);
    prepend("LD_LIBRARY_PATH", folder);
    // `make deps` leaves nvdisasm beside ptxsim.
    const char *disassembler = path_beside_program(&arena, "nvdisasm");
    if (settings()->runs_sass && !access(disassembler, X_OK))
        setenv("NVDISASM", disassembler, false);
    prepend("LD_AUDIT", arena_format(&arena, "%s/redirect.so", folder));
    const char *path = find_program(words[0]);
    execv(path, words);
    sim_refuse("cannot run '%s': %s", path, strerror(errno));
}

// Waits for the program, and passes on the signals that another process sends. Those from the
// terminal have reached it already.
static int supervise(pid_t program, const sigset_t *signals) {
    for (;;) {
        siginfo_t signal;
        int status;
        if (sigwaitinfo(signals, &signal) < 0)
            continue;
        if (signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
            kill(program, signal.si_signo);
        if (waitpid(program, &status, WNOHANG) == program)
            return status;
    }
}

static _Noreturn void end_as(int status) {
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    prctl(PR_SET_DUMPABLE, 0); // The program's core is the one that matters.
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(status));
    abort();
}

// A log has a path, as runners close what they inherit, yet nothing is left to remove.
static const char *make_log(const char *variable) {
    const char *path =
        arena_format(&arena, "/proc/%d/fd/%d", getpid(), memfd_create(variable, MFD_CLOEXEC));
    setenv(variable, path, true);
    return path;
}

void run_program(char **words) {
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, usual_mask;
    sigemptyset(&signals);
    for (size_t index = 0; index < COUNT_OF(watched); index++)
        sigaddset(&signals, watched[index]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &usual_mask);

    pid_t supervisor = getpid();
    const char *log = make_log(REFUSAL_LOG_VARIABLE), *errors = make_log(ERROR_LOG_VARIABLE);

    pid_t program = fork();
    if (program < 0)
        sim_refuse("cannot start a process: %s", strerror(errno));
    if (!program) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != supervisor)
            _exit(EXIT_FAILURE);
        sigprocmask(SIG_SETMASK, &usual_mask, NULL);
        become_program(words);
    }
    int status = supervise(program, &signals);
    if (repeat_refusals(log))
        exit(SIM_EXIT_CANNOT_RUN);
    if (!status && print_logged_errors(errors))
        exit(settings()->error_status);
    end_as(status);
}
