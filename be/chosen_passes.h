// --passes=A,B: runs only those passes, and prints each function as a dump.
#pragma once

#include "be/runner.h"

// `phases` is in the order in which they run, and ends with null.
void run_passes_on_dumps(Runner *runner, const Phase *const *phases, FILE *stream);
// The phases before that of the passes run as usual.
void run_passes_on_module(Runner *runner, const Phase *const *phases, FILE *stream);
