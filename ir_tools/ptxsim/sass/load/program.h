// A loaded cubin: its variables in the device's memory, its constant banks and its kernels.
#pragma once

#include "ir_tools/ptxsim/sass/code.h"
#include "ir_tools/ptxsim/sass/load/listing.h"

// Where code lies. Each kernel sees its own section at the same address.
enum {
    SASS_LIBRARY_START = FUNCTION_START, // Functions that have sections of their own.
    SASS_KERNEL_START = 0x60000000,
    SASS_IMPORT_START = 0x70000000, // Functions that the cubin leaves to the driver.
};

enum { SASS_VARIABLE_BANK = 3 }; // The one for `__constant__` data.

typedef struct {
    Name name;
    uint64_t address; // Generic. A constant variable's offset in its bank is `offset`.
    uint64_t offset, size;
    uint32_t section;
    bool is_variable, is_constant, is_managed;
    SassKernel *kernel;
} SassSymbol;

typedef struct {
    uint8_t *bytes;
    const uint8_t *initial; // Relocated.
    size_t size;
} SassData;

typedef struct {
    Name name;
    uint32_t address, size;
} SassSection;

struct SassProgram {
    const char *name;
    const uint8_t *cubin;
    size_t cubin_size;
    uint32_t architecture;
    VECTOR(SassSymbol) symbols; // As the ELF file numbers them.
    Map symbol_named;
    VECTOR(SassData) data;
    VECTOR(SassSection) library;
    VECTOR(Name) imports;
    uint64_t variable_bank; // Its generic address.
    Listing *listing;       // Null until a kernel is prepared.
};

// These mirror sim_load and its companions in ptxsim.h. The cubin is copied.
SassProgram *sass_load(const char *name, const void *cubin, size_t size);
void sass_reset_variables(SassProgram *program);
SimKernel *sass_find_kernel(SassProgram *program, const char *name);
bool sass_find_variable(SassProgram *program, const char *name, SimVariable *variable);
size_t sass_list_kernels(SassProgram *program, const char **names, size_t capacity);

// Null if there is none.
const SassSymbol *sass_symbol(const SassProgram *program, Name name);

// attributes.c: applies a section .nv.info to its kernel, or with no kernel to those that it names.
// False if it is damaged.
bool read_attributes(SassProgram *program, SassKernel *kernel, const uint8_t *bytes, size_t size);
