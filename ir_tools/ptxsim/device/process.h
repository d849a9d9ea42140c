// What the device does to the host's process, once sim_watch_process allows it: its exit status,
// and a message when it crashes on device memory.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Names a file to which each process adds its id at its first error. `ptxsim` reads it, since a
// program that ends by _exit runs no handler of ours.
#define ERROR_LOG_VARIABLE "PTXSIM_ERROR_LOG"

bool has_logged_error(const char *path, pid_t process);

// A fault or another error was reported.
void note_error(void);

// The host has an address of device memory.
void watch_for_host_access(void);
