// The one file that is compiled for each release of CUDA that the stand-in serves.
#include "ir_tools/ptxsim/runtime/runtime.h"

#ifndef MAJOR_VERSION
#define MAJOR_VERSION 13
#endif

const int runtime_major_version = MAJOR_VERSION;
