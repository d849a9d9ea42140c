// What kernels print. It reaches stdout through sim_flush_output.
#pragma once

#include <stdio.h>

FILE *device_output(void);
