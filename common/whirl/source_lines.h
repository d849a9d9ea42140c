// The lines of the user's source files, for dumps that quote them. Each file is read once.
#pragma once

#include "common/support/names.h"

// Returns the line without its end, or null if the file cannot be read or is shorter.
const char *source_line(Name path, uint32_t number);
