// A test runner may hide what a process prints, and the status that it ends with. So a process that
// cannot run also writes why to a log, which the `ptxsim` that started the runner reads at the end.
#pragma once

#include <stdbool.h>

#define REFUSAL_LOG_VARIABLE "PTXSIM_REFUSALS" // The log's path.

// Prints `ptxsim: error: MESSAGE`, and logs it.
void print_refusal(const char *message);

// Prints what the log holds that has not reached this process's standard error. Returns whether it
// holds anything.
bool repeat_refusals(const char *path);
