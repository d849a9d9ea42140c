// Modules, libraries and the linker. A module is a library that goes with its context, and a
// function is the same handle as its kernel.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

#include <unistd.h>

enum { LAZY_LOADING = 2 };

// Nothing is compiled, so the logs are empty and no time has passed.
static void answer_jit_options(unsigned count, const JitOption *options, void **values) {
    for (unsigned index = 0; index < count; index++) {
        JitOption option = options[index];
        if (option != INFO_LOG_SIZE_OPTION && option != ERROR_LOG_SIZE_OPTION)
            continue;
        // Each log's option comes just before that of its size.
        for (unsigned log = 0; log < count; log++)
            if (options[log] == option - 1 && values[log] && values[index])
                *(char *)values[log] = 0;
        values[index] = NULL;
    }
    for (unsigned index = 0; index < count; index++)
        if (options[index] == WALL_TIME_OPTION)
            values[index] = NULL;
}

static Status give_to_context(Module *const *module) {
    (*module)->context = current_context();
    PUSH(&runtime_arena, current_context()->handles, *module);
    return SUCCESS;
}

ENTRY(cuModuleLoad, Module **module, const char *path) {
    return IN_CONTEXT(cudaLibraryLoadFromFile(module, path) ?: give_to_context(module));
}

ENTRY(cuModuleLoadData, Module **module, const void *image) {
    return IN_CONTEXT(cudaLibraryLoadData(module, image) ?: give_to_context(module));
}

ENTRY(cuModuleLoadDataEx, Module **module, const void *image, unsigned count,
      const JitOption *options, void **values) {
    answer_jit_options(count, options, values);
    return cuModuleLoadData(module, image);
}

ENTRY(cuLibraryLoadData, Module **library, const void *image, const JitOption *options,
      void **values, unsigned count) {
    answer_jit_options(count, options, values);
    return AFTER_INIT(cudaLibraryLoadData(library, image));
}

ENTRY(cuLibraryLoadFromFile, Module **library, const char *path, const JitOption *options,
      void **values, unsigned count) {
    answer_jit_options(count, options, values);
    return AFTER_INIT(cudaLibraryLoadFromFile(library, path));
}

ENTRY(cuLibraryUnload, Module *library) {
    return AFTER_INIT(cudaLibraryUnload(library));
}

ENTRY(cuLibraryGetKernel, Kernel **kernel, Module *library, const char *name) {
    return AFTER_INIT(cudaLibraryGetKernel(kernel, library, name));
}

ENTRY(cuLibraryGetKernelCount, unsigned *count, Module *library) {
    return AFTER_INIT(cudaLibraryGetKernelCount(count, library));
}

ENTRY(cuLibraryEnumerateKernels, Kernel **kernels, unsigned capacity, Module *library) {
    return AFTER_INIT(cudaLibraryEnumerateKernels(kernels, capacity, library));
}

ENTRY(cuLibraryGetGlobal, void **address, size_t *size, Module *library, const char *name) {
    return AFTER_INIT(cudaLibraryGetGlobal(address, size, library, name));
}

ENTRY(cuLibraryGetManaged, void **address, size_t *size, Module *library, const char *name) {
    return AFTER_INIT(cudaLibraryGetManaged(address, size, library, name));
}

ENTRY(cuLibraryGetModule, Module **module, Module *library) {
    return IN_CONTEXT(is_module(library) ? ANSWER(module, library) : INVALID_HANDLE);
}

ENTRY(cuKernelGetLibrary, Module **library, const Kernel *kernel) {
    return AFTER_INIT(find_kernel(kernel) ? ANSWER(library, find_kernel(kernel)->module)
                                          : INVALID_HANDLE);
}

ENTRY(cuKernelGetFunction, Kernel **function, const Kernel *kernel) {
    return IN_CONTEXT(function ? cudaGetKernel(function, kernel) : INVALID_VALUE);
}

ENTRY(cuModuleGetLoadingMode, int *mode) {
    return ANSWER(mode, LAZY_LOADING);
}

ALSO_KNOWN_AS(cuFuncGetModule, cuKernelGetLibrary);
ALSO_KNOWN_AS(cuModuleEnumerateFunctions, cuLibraryEnumerateKernels);
ALSO_KNOWN_AS(cuModuleGetFunction, cuLibraryGetKernel);
ALSO_KNOWN_AS(cuModuleGetFunctionCount, cuLibraryGetKernelCount);
ALSO_KNOWN_AS(cuModuleGetGlobal_v2, cuLibraryGetGlobal);
ALSO_KNOWN_AS(cuModuleLoadFatBinary, cuModuleLoadData);
ALSO_KNOWN_AS(cuModuleUnload, cuLibraryUnload);

// The linker gathers PTX. Names are resolved when its image is loaded.

typedef struct {
    Code code;
} Linker;

static Status create_linker(Linker **linker, unsigned count, const JitOption *options,
                            void **values) {
    if (!linker)
        return INVALID_VALUE;
    *linker = context_handle_create(LINKER_HANDLE, sizeof(Linker));
    answer_jit_options(count, options, values);
    return SUCCESS;
}

ENTRY(cuLinkCreate_v2, unsigned count, const JitOption *options, void **values, Linker **linker) {
    return IN_CONTEXT(create_linker(linker, count, options, values));
}

static Status check_input(const Linker *linker, LinkerInput type, const char *name) {
    if (!handle_is(LINKER_HANDLE, linker))
        return INVALID_HANDLE;
    if (type > FATBIN_INPUT)
        sim_refuse("the program links %s, which is neither PTX nor a fatbin. Give it one of those",
                   name);
    return SUCCESS;
}

static Status link_data(Linker *linker, LinkerInput type, const char *bytes, size_t size,
                        const char *name) {
    name = arena_format(&runtime_arena, "%s", name ? name : "the linker's input");
    Status status = bytes ? check_input(linker, type, name) : INVALID_VALUE;
    if (!status)
        add_bytes(&linker->code, bytes, size, name);
    return status;
}

ENTRY(cuLinkAddData_v2, Linker *linker, LinkerInput type, const char *bytes, size_t size,
      const char *name) {
    return IN_CONTEXT(link_data(linker, type, bytes, size, name));
}

static Status link_file(Linker *linker, LinkerInput type, const char *path) {
    if (!path || access(path, R_OK))
        return path ? FILE_NOT_FOUND : INVALID_VALUE;
    Status status = check_input(linker, type, path);
    if (!status)
        add_file(&linker->code, path);
    return status;
}

ENTRY(cuLinkAddFile_v2, Linker *linker, LinkerInput type, const char *path) {
    return IN_CONTEXT(link_file(linker, type, path));
}

static Status complete_link(Linker *linker, void **image, size_t *size) {
    if (!image || !handle_is(LINKER_HANDLE, linker))
        return image ? INVALID_HANDLE : INVALID_VALUE;
    size_t total = sizeof LINKED_IMAGE_TAG + 1;
    FOR_EACH(source, linker->code.sources)
        total += strnlen(source->text, source->size) + 1;
    *image = arena_allocate(&linker->code.arena, total);
    char *end = stpcpy(*image, LINKED_IMAGE_TAG) + 1;
    FOR_EACH(source, linker->code.sources) {
        size_t length = strnlen(source->text, source->size);
        end = (char *)mempcpy(end, source->text, length) + (length != 0);
    }
    if (size)
        *size = total;
    return SUCCESS;
}

ENTRY(cuLinkComplete, Linker *linker, void **image, size_t *size) {
    return IN_CONTEXT(complete_link(linker, image, size));
}

static Status destroy_linker(Linker *linker) {
    Status status = handle_destroy(LINKER_HANDLE, linker);
    if (!status)
        arena_release(&linker->code.arena);
    return status;
}

ENTRY(cuLinkDestroy, Linker *linker) {
    return AFTER_INIT(destroy_linker(linker));
}

ALSO_KNOWN_AS(cuLinkAddData, cuLinkAddData_v2);
ALSO_KNOWN_AS(cuLinkAddFile, cuLinkAddFile_v2);
ALSO_KNOWN_AS(cuLinkCreate, cuLinkCreate_v2);
