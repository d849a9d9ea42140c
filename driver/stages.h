// The command line of each stage.
#pragma once

#include "driver/process.h"
#include "driver/request.h"

// cpp writes to its standard output, and ignores `output`.
Command stage_command(const Request *request, Stage stage, const char *input, const char *output);
