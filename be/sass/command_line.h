// ptxas-open's command line: ptxas's options, and be's for traces and passes.
#pragma once

#include "be/sass/cubin/report.h"

// Fills `options`, and starts diagnostics and traces.
ReportOptions read_ptxas_command_line(int count, char **arguments);
