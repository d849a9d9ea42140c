// The stand-in's last step: nvopencc turns the lowered C into the PTX that nvcc asked for.
#pragma once

#include "driver/nvcc_open/cicc/command_line.h"

// `empty_ptx` is what the toolkit's cicc wrote as a front end alone. Returns the exit status.
int compile(Arena *arena, const CiccRequest *request, const char *empty_ptx);
