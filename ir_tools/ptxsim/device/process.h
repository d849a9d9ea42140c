// What the device does to the host's process, once sim_watch_process allows it: its exit status,
// and a message when it crashes on device memory.
#pragma once

#include <stdbool.h>

// Names a file to which each process adds a line, its name, at its first error. `ptxsim` reads it,
// since _exit runs no handler of ours, and a pipe or a test runner may drop a process's status.
#define ERROR_LOG_VARIABLE "PTXSIM_ERROR_LOG"

// Names each process in that file. Returns whether there were any.
bool print_logged_errors(const char *path);

// A fault or another error was reported.
void note_error(void);

// The host has an address of device memory.
void watch_for_host_access(void);
