// Libraries: the modules that a program loads itself. Their options tune NVIDIA's compiler, so they
// are not read.
#include "ir_tools/ptxsim/runtime/runtime.h"

#include <unistd.h>

ENTRY(cudaLibraryLoadData, Module **library, const void *image) {
    SERIALIZE();
    if (!library || !image)
        return report(INVALID_VALUE);
    *library = handle_create(LIBRARY_HANDLE, sizeof(Module));
    Code code = {0};
    add_image(&code, image, "the loaded image");
    load_module(*library, &code);
    return SUCCESS;
}

ENTRY(cudaLibraryLoadFromFile, Module **library, const char *path) {
    SERIALIZE();
    if (!library || !path)
        return report(INVALID_VALUE);
    if (access(path, R_OK))
        return report(FILE_NOT_FOUND);
    *library = handle_create(LIBRARY_HANDLE, sizeof(Module));
    Code code = {0};
    add_file(&code, path);
    load_module(*library, &code);
    return SUCCESS;
}

ENTRY(cudaLibraryUnload, Module *library) {
    return handle_destroy(LIBRARY_HANDLE, library);
}

ENTRY(cudaLibraryGetKernel, Kernel **kernel, Module *library, const char *name) {
    SERIALIZE();
    if (!is_module(library))
        return report(INVALID_HANDLE);
    if (!kernel || !name)
        return report(INVALID_VALUE);
    if (!find_module_kernel(library, name))
        return report(SYMBOL_NOT_FOUND);
    *kernel = kernel_named(library, name);
    return SUCCESS;
}

ENTRY(cudaLibraryGetKernelCount, unsigned *count, Module *library) {
    SERIALIZE();
    if (!count || !is_module(library))
        return report(count ? INVALID_HANDLE : INVALID_VALUE);
    *count = list_module_kernels(library, NULL, 0);
    return SUCCESS;
}

ENTRY(cudaLibraryEnumerateKernels, Kernel **kernels, unsigned capacity, Module *library) {
    SERIALIZE();
    if (!kernels || !is_module(library))
        return report(kernels ? INVALID_HANDLE : INVALID_VALUE);
    size_t count = MIN(capacity, list_module_kernels(library, NULL, 0));
    const char **names = NEW_ARRAY(&runtime_arena, const char *, count);
    list_module_kernels(library, names, count);
    for (size_t index = 0; index < count; index++)
        cudaLibraryGetKernel(&kernels[index], library, names[index]);
    return SUCCESS;
}

ENTRY(cudaLibraryGetGlobal, void **address, size_t *size, Module *library, const char *name) {
    SERIALIZE();
    SimVariable variable;
    if (!is_module(library))
        return report(INVALID_HANDLE);
    if (!find_module_variable(library, name, &variable))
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
