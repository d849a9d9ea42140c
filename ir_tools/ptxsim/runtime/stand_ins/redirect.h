// What the two files of redirect.so share.
#pragma once

#include "common/support/basics.h"

// The loader has finished with the libraries that the program was linked to.
extern __attribute__((visibility("hidden"))) bool has_started;
