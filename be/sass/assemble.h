// From PTX to machine code with its registers, but with no control bits yet.
#pragma once

#include "be/sass/cubin/module.h"

// Gives the passes their flags, so it comes before the options are read.
void declare_sass_passes(void);

// Any fault in the PTX is fatal. Returns false if there is no module to write: a -tp flag stopped
// the passes, or --passes ran some on a dump.
bool assemble_module(const char *path, CubinModule *cubin);
