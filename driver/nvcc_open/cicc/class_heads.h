// The definitions and declarations of classes in preprocessed C++, found by their tokens.
#pragma once

#include "driver/nvcc_open/cicc/source.h"

typedef struct {
    uint32_t keyword, name; // The name is 0 if there is none.
    uint32_t body;          // 0 in a mere declaration.
    bool is_aligned, is_packed;
    bool is_unusual; // From mark_unusual_classes.
} ClassHead;

typedef VECTOR(ClassHead) ClassHeads;

#define ALIGNMENT_WORDS "alignas aligned __aligned__"

// Whether the range holds one of the words, at any depth.
bool mentions(const Source *cpp, Range range, const char *words);

bool is_in_function(const Source *cpp, uint32_t token);
bool is_in_device_function(const Source *cpp, uint32_t token);
bool is_in_device_only_function(const Source *cpp, uint32_t token); // One that the host cannot run.

// In the order of the source.
ClassHeads find_class_heads(const Source *cpp);
