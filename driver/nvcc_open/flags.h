// How nvcc-open hands its settings, through nvcc, to the stand-in for cicc.
#pragma once

#include "common/support/vector.h"

#include <stdbool.h>

// The folder of the toolkit's own cicc.
#define TOOLKIT_CICC_VARIABLE "NVOPENCC_TOOLKIT_CICC_PATH"
// The flags for nvopencc, each followed by FLAG_END.
#define FLAGS_VARIABLE "NVOPENCC_NVCC_FLAGS"
#define FLAG_END "\037"

typedef VECTOR(const char *) Words;

// Splits as nvcc splits a list of options: at any of `separators`, unless it follows a backslash
// or stands in quotes. Nothing is expanded.
void split_flags(Arena *arena, Words *flags, const char *text, const char *separators);

void export_flags(Arena *arena, Words flags);
void import_flags(Arena *arena, Words *flags);
