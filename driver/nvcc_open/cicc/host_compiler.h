// Runs of the host's compiler on the device's source, in which it finds many errors. It answers our
// questions with warnings about deprecated functions, since after an error gcc leaves some
// templates alone.
#pragma once

#include "driver/nvcc_open/cicc/command_line.h"
#include "driver/nvcc_open/cicc/source.h"

// The source may have turned those warnings off.
#define ALLOW_ANSWERS "#pragma GCC diagnostic warning \"-Wdeprecated-declarations\"\n"

const char *ask_host_compiler(const CiccRequest *request, Source *cpp);
