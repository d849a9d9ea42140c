// A module of finished machine code and its data: what a cubin is written from.
#pragma once

#include "targ_info/sass/sass.h"

// The constant banks.
enum {
    BANK_DRIVER = 0,    // The launch's shape, then the kernel's parameters.
    BANK_FUNCTIONS = 2, // By a function pointer's value: its offset in the kernel, in 8 bytes.
    BANK_VARIABLES = 3, // .const
    BANK_ADDRESSES = 4, // What only the loader knows: see cubin_address_slot.
};

typedef enum {
    CUBIN_GLOBAL,
    CUBIN_CONSTANT,
    CUBIN_SYSTEM_CALL, // A function of the driver's: vprintf, malloc, free, __assertfail.
} CubinSymbolKind;

// Eight bytes of a variable's first value, which the loader sets to a symbol's address.
typedef struct {
    uint64_t offset;
    struct CubinSymbol *target;
    int64_t addend;
    bool is_generic;
} CubinRelocation;

typedef struct CubinSymbol {
    Name name;
    CubinSymbolKind kind;
    bool is_visible, is_weak, is_managed;
    uint64_t size;
    uint32_t alignment;
    const uint8_t *bytes; // Null for zeros.
    VECTOR(CubinRelocation) relocations;

    uint64_t offset;       // Of a constant, in its bank. cubin_add_symbol sets it.
    uint32_t address_slot; // One more than its index in BANK_ADDRESSES, or zero.
} CubinSymbol;

typedef struct {
    uint32_t offset, size; // From the first parameter.
} CubinParameter;

// What only a kernel has.
typedef struct {
    VECTOR(CubinParameter) parameters;
    // Of its variables and its callees', without the bytes that sm_90 reserves before them.
    uint32_t shared_bytes, shared_alignment;
    bool has_dynamic_shared;
    uint32_t most_threads[3], required_threads[3]; // .maxntid and .reqntid, or zeros.
    uint32_t least_blocks;                         // .minnctapersm, or zero.
    uint32_t register_limit;                       // .maxnreg or -maxrregcount, or zero.
} CubinKernel;

// A kernel's section holds its code, then a copy of each function that it can reach. The writer
// finds those, and the registers, barriers and stack that they need, from the code itself.
typedef struct {
    Name name;
    uint32_t index; // In the module, for SASS_FUNCTION.
    bool is_visible, is_weak, uses_wmma;
    bool borrows_barrier; // Its BAR stands for one of its caller's, and so needs no more barriers.
    CubinKernel *kernel;  // Null for a device function.
    SassCode code;
    uint32_t label_count;
    uint32_t frame_bytes, spill_store_bytes, spill_load_bytes;
    uint32_t pointer;                   // See cubin_function_pointer. Zero if none was taken.
    VECTOR(CubinSymbol *) system_calls; // Those that it makes itself.
} CubinFunction;

// From .file.
typedef struct {
    uint32_t number;
    const char *path;
} CubinFile;

// A zeroed module is empty.
typedef struct {
    Arena arena;
    VECTOR(CubinFunction *) functions;
    VECTOR(CubinSymbol *) symbols;
    VECTOR(CubinFile) files;
    uint64_t constant_bytes;
    uint32_t address_count, pointer_count;
} CubinModule;

CubinFunction *cubin_add_function(CubinModule *module, Name name);
CubinSymbol *cubin_add_symbol(CubinModule *module, CubinSymbol symbol);

// Where in BANK_ADDRESSES the symbol's 64-bit address is.
uint32_t cubin_address_slot(CubinModule *module, CubinSymbol *symbol);

// The value of a pointer to the function, the same in every kernel and never zero. A call is
// `LDC.64 R6, c[BANK_FUNCTIONS][pointer]`, then `CALL.REL.NOINC R6`.
uint32_t cubin_function_pointer(CubinModule *module, CubinFunction *function);

// Where in BANK_DRIVER the parameters start, and in shared memory the variables.
uint32_t cubin_parameter_base(void);
uint32_t cubin_shared_base(void);
