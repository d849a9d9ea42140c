// What nvdisasm prints for a cubin, cut into sections and lines.
#pragma once

#include "common/support/names.h"
#include "ir_tools/ptxsim/device/device.h"

typedef struct {
    const char *text; // Without the semicolon: "@P0 FADD R1, R2, -R3".
    uint64_t words[2];
    uint32_t number; // In the listing.
    Name function;
    const SourceLine *source;
} ListedInstruction;

typedef struct {
    Name name;
    VECTOR(ListedInstruction) instructions;
} ListedSection;

typedef struct {
    const ListedSection *section;
    uint32_t offset;
} ListedLabel;

typedef struct {
    const char *path;
    Map sections, labels; // By name.
} Listing;

// The text is changed, and must last.
Listing *parse_listing(const char *path, char *text);

// disassembler.c: runs nvdisasm, unless the cache has the listing. `name` is for messages.
Listing *list_cubin(const char *name, const void *cubin, size_t size);
