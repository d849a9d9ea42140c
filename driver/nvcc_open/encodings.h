// Faults in how a source file was saved, which nvcc's own messages do not name.
#pragma once

#include "driver/nvcc_open/arguments.h"

// Before nvcc runs, since the preprocessor would print a warning for every other byte.
void refuse_utf16_sources(const Arguments *arguments);

// After nvcc has failed: points at the first such fault in each source, and in each header that it
// reaches through its own folder or -I.
void explain_encodings(Arena *arena, const Arguments *arguments);
