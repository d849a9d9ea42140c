// WHIRL in the trace file.
#pragma once

#include "common/whirl/module.h"

// What -tr and -ts ask for at the end of a stage. `phase` is its three letters. Later
// dumps keep the style that -ti chooses here.
void trace_module(const Module *module, const char *phase, const char *title);
