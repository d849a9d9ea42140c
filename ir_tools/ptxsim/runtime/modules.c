// A program's device code. Start-up code registers each fatbin with the names of its kernels and
// variables, and a module is loaded when one of them is first used. Libraries are modules that the
// program loads itself.
#include "common/support/files.h"
#include "common/support/map.h"
#include "common/support/vector.h"
#include "ir_tools/ptxsim/runtime/fatbin.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Names a file of PTX to run in place of what the program holds.
#define REPLACEMENT_VARIABLE "PTXSIM_PTX"

typedef struct {
    uint32_t magic, version;
    const void *fatbin;
    const void *const *linked_fatbins; // With -rdc, each object's own, up to a null.
} FatbinWrapper;

enum { LINKED_WRAPPER_VERSION = 2 };

typedef struct {
    Module *module;
    const char *name;
    void **managed_pointer; // Where the host keeps a managed variable's address.
} Variable;

struct Module {
    const FatbinWrapper *wrapper;
    SimProgram *program;
    VECTOR(Variable *) managed;
};

typedef VECTOR(SimSource) Sources;

static Map kernels, variables; // By the addresses that programs know them by.
static VECTOR(SimProgram *) programs;

static void add_fatbin(Arena *arena, Sources *sources, const void *fatbin, const char *name) {
    FatbinPtx ptx = fatbin_extract_ptx(arena, fatbin, fatbin_size(fatbin), DEVICE_ARCHITECTURE);
    if (ptx.damage)
        sim_refuse("cannot read the device code in %s: %s", name, ptx.damage);
    if (ptx.text)
        PUSH(arena, *sources, (SimSource){name, ptx.text, ptx.size});
}

static void link_sources(Module *module, Sources sources, const char *name) {
    if (!sources.count)
        sim_refuse("%s holds no PTX. Build it with -arch=sm_NN, or add "
                   "-gencode arch=compute_NN,code=compute_NN",
                   name);
    module->program = sim_load(sources.items, sources.count);
    PUSH(&runtime_arena, programs, module->program);
}

// The image is a fatbin, or PTX that ends with a NUL.
static void load_image(Module *module, const void *image, const char *name) {
    Arena arena = {0};
    Sources sources = {0};
    if (fatbin_size(image))
        add_fatbin(&arena, &sources, image, name);
    else if (strncmp(image, "\177ELF", 4) != 0)
        PUSH(&arena, sources, (SimSource){name, image, strlen(image)});
    link_sources(module, sources, name);
    arena_release(&arena);
}

static void load_file(Module *module, const char *path) {
    if (access(path, R_OK))
        sim_refuse("cannot read %s: %s", path, strerror(errno));
    Arena arena = {0};
    FileContents file = read_file(&arena, path);
    if (file.size >= FATBIN_HEADER_BYTES && fatbin_size(file.bytes) > file.size)
        sim_refuse("cannot read the device code in %s: it is cut short", path);
    load_image(module, file.size < FATBIN_HEADER_BYTES ? "" : file.bytes,
               arena_string(&runtime_arena, path, strlen(path)));
    arena_release(&arena);
}

static void load_linked(Module *module, const char *name) {
    Arena arena = {0};
    Sources sources = {0};
    for (const void *const *fatbin = module->wrapper->linked_fatbins; *fatbin; fatbin++)
        add_fatbin(&arena, &sources, *fatbin, name);
    link_sources(module, sources, name);
    arena_release(&arena);
}

static SimVariable locate(const Variable *variable) {
    SimVariable found;
    if (!sim_find_variable(variable->module->program, variable->name, &found))
        sim_refuse("the program's PTX does not define its variable %s", variable->name);
    return found;
}

static void load(Module *module) {
    if (module->program)
        return;
    const char *replacement = getenv(REPLACEMENT_VARIABLE);
    if (replacement)
        load_file(module, replacement);
    else if (module->wrapper->version == LINKED_WRAPPER_VERSION)
        load_linked(module, program_invocation_short_name);
    else
        load_image(module, module->wrapper->fatbin, program_invocation_short_name);
    FOR_EACH(variable, module->managed)
        *(*variable)->managed_pointer = (void *)locate(*variable).address;
}

void reset_modules(void) {
    FOR_EACH(program, programs)
        sim_reset_variables(*program);
}

static Kernel *add_kernel(Module *module, const char *name) {
    Kernel *kernel = NEW(&runtime_arena, Kernel);
    *kernel = (Kernel){.module = module,
                       .name = arena_string(&runtime_arena, name, strlen(name)),
                       .shared_carveout = -1};
    map_at(&runtime_arena, &kernels, (uintptr_t)kernel)->pointer = kernel;
    return kernel;
}

Kernel *find_kernel(const void *function) {
    SERIALIZE();
    Kernel *kernel = map_get(&kernels, (uintptr_t)function).pointer;
    if (!kernel || kernel->code)
        return kernel;
    load(kernel->module);
    kernel->code = sim_find_kernel(kernel->module->program, kernel->name);
    if (!kernel->code)
        sim_refuse("the program holds no PTX for its kernel %s. Build every file with "
                   "-arch=sm_NN, or add -gencode arch=compute_NN,code=compute_NN",
                   kernel->name);
    kernel->max_dynamic_shared_bytes =
        DEFAULT_BLOCK_SHARED_BYTES - (int)sim_kernel_info(kernel->code)->shared_bytes;
    return kernel;
}

static Variable *add_variable(Module *module, const void *symbol, const char *name) {
    Variable *variable = NEW(&runtime_arena, Variable);
    *variable = (Variable){.module = module, .name = name};
    map_at(&runtime_arena, &variables, (uintptr_t)symbol)->pointer = variable;
    return variable;
}

bool find_registered_variable(const void *symbol, SimVariable *found) {
    SERIALIZE();
    const Variable *variable = map_get(&variables, (uintptr_t)symbol).pointer;
    if (variable) {
        load(variable->module);
        *found = locate(variable);
        return true;
    }
    // The host names a managed variable by its true address.
    SimAllocation allocation;
    if (!sim_find_allocation((uintptr_t)symbol, &allocation) || !allocation.is_variable)
        return false;
    *found =
        (SimVariable){.address = allocation.address, .size = allocation.size, .is_managed = true};
    return allocation.address == (uintptr_t)symbol;
}

// Registration. Callers pass further arguments, which say nothing that the PTX does not.

ENTRY_RETURNING(Module *, __cudaRegisterFatBinary, const FatbinWrapper *wrapper) {
    SERIALIZE();
    Module *module = NEW(&runtime_arena, Module);
    module->wrapper = wrapper;
    return module;
}

ENTRY_RETURNING(void, __cudaRegisterFatBinaryEnd, void) {
}

// A module stays, since static destructors may use it later still.
ENTRY_RETURNING(void, __cudaUnregisterFatBinary, void) {
}

ENTRY_RETURNING(void, __cudaRegisterFunction, Module *module, const void *stub, const void *unused,
                const char *name) {
    (void)unused;
    SERIALIZE();
    Kernel *kernel = add_kernel(module, name);
    map_at(&runtime_arena, &kernels, (uintptr_t)stub)->pointer = kernel;
}

ENTRY_RETURNING(void, __cudaRegisterVar, Module *module, const void *symbol, const void *unused,
                const char *name) {
    (void)unused;
    SERIALIZE();
    add_variable(module, symbol, name);
}

ENTRY_RETURNING(void, __cudaRegisterManagedVar, Module *module, void **pointer, const void *unused,
                const char *name) {
    (void)unused;
    SERIALIZE();
    Variable *variable = add_variable(module, pointer, name);
    variable->managed_pointer = pointer;
    PUSH(&runtime_arena, module->managed, variable);
}

// The host calls this before it first touches a managed variable.
ENTRY_RETURNING(char, __cudaInitModule, Module *module) {
    SERIALIZE();
    load(module);
    return 1;
}

// Libraries. Their options tune NVIDIA's compiler, so they are not read.

ENTRY(cudaLibraryLoadData, Module **library, const void *image) {
    SERIALIZE();
    if (!library || !image)
        return report(INVALID_VALUE);
    *library = handle_create(LIBRARY_HANDLE, sizeof(Module));
    load_image(*library, image, "the library");
    return SUCCESS;
}

ENTRY(cudaLibraryLoadFromFile, Module **library, const char *path) {
    SERIALIZE();
    if (!library || !path)
        return report(INVALID_VALUE);
    if (access(path, R_OK))
        return report(FILE_NOT_FOUND);
    *library = handle_create(LIBRARY_HANDLE, sizeof(Module));
    load_file(*library, path);
    return SUCCESS;
}

ENTRY(cudaLibraryUnload, Module *library) {
    return handle_destroy(LIBRARY_HANDLE, library);
}

ENTRY(cudaLibraryGetKernel, Kernel **kernel, Module *library, const char *name) {
    SERIALIZE();
    if (!handle_is(LIBRARY_HANDLE, library))
        return report(INVALID_HANDLE);
    if (!sim_find_kernel(library->program, name))
        return report(SYMBOL_NOT_FOUND);
    *kernel = add_kernel(library, name);
    return SUCCESS;
}

ENTRY(cudaLibraryGetGlobal, void **address, size_t *size, Module *library, const char *name) {
    SERIALIZE();
    SimVariable variable;
    if (!handle_is(LIBRARY_HANDLE, library))
        return report(INVALID_HANDLE);
    if (!sim_find_variable(library->program, name, &variable))
        return report(SYMBOL_NOT_FOUND);
    if (address)
        *address = (void *)variable.address;
    if (size)
        *size = variable.size;
    return SUCCESS;
}

ENTRY(cudaLibraryGetManaged, void **address, size_t *size, Module *library, const char *name) {
    return cudaLibraryGetGlobal(address, size, library, name);
}
