// What the runner writes to the trace file around passes: dumps, times and memory.
#pragma once

#include "be/pass.h"

size_t count_nodes(const Node *tree);

// Whether the next row, if any, belongs to another of the original's phases.
bool ends_trace_phase(const Phase *phase, const Pass *row);

void trace_before_function(const Phase *phase, const Compilation *compilation);
void trace_before_pass(void);
void trace_after_pass(const Phase *phase, const Pass *row, const Compilation *compilation,
                      bool changed);
void trace_after_phase(const Phase *phase, const char *trace_phase, const Compilation *compilation);
void trace_after_function(const Phase *phase, const Compilation *compilation);
void trace_pass_times(void);
