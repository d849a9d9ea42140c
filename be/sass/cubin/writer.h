// What the parts of the cubin's writer share.
#pragma once

#include "be/sass/cubin/elf.h"
#include "be/sass/cubin/link.h"
#include "common/support/map.h"

enum { R_CUDA_64 = 2, R_CUDA_G64 = 4 }; // An address in its own space, and a generic one.

typedef struct {
    const LinkedKernel *linked;
    Section *attributes, *text, *driver_bank, *function_bank, *shared;
    uint32_t *function_symbols; // By placement.
    uint32_t driver_bank_symbol;
} KernelParts;

typedef struct {
    ElfFile file;
    CubinModule *module;
    VECTOR(KernelParts) kernels;
    Section *frames, *lines, *tool_note, *target_note, *attributes, *compatibility, *call_graph;
    Section *address_bank, *variable_bank, *initialized, *zeroed, *reserved_shared;
    Section *relocation_actions;
    Map symbol_indexes; // By the address of a CubinSymbol.
} Writer;

static inline uint32_t index_of_symbol(const Writer *writer, const CubinSymbol *symbol) {
    return (uint32_t)map_get(&writer->symbol_indexes, (uintptr_t)symbol).number;
}

// Fills the notes, .nv.info and its like, and the call graph.
void write_attributes(Writer *writer);

// Fills .debug_frame, and .debug_line if there is one.
void write_debug_sections(Writer *writer);
