// libcublas.so.12 and libcublas.so.13. cuBLAS's kernels are closed, so every call that computes is
// refused. Many programs make a handle at start-up and seldom use it, so handles work.
#include "ir_tools/ptxsim/runtime/runtime.h"

#include <stdlib.h>

#ifndef MAJOR_VERSION
#define MAJOR_VERSION 13
#endif

typedef enum {
    BLAS_SUCCESS,
    BLAS_NOT_INITIALIZED,
    BLAS_NO_MEMORY = 3,
    BLAS_INVALID = 7
} BlasStatus;

typedef struct {
    Stream *stream;
    int math_mode, pointer_mode, atomics_mode, multiprocessors;
} Handle;

#define BLAS_ENTRY(name, ...) ENTRY_RETURNING(BlasStatus, name, __VA_ARGS__)

#define SETTING(Type, member, setter, getter)                                                      \
    BLAS_ENTRY(setter, Handle *handle, Type value) {                                               \
        if (handle)                                                                                \
            handle->member = value;                                                                \
        return handle ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;                                       \
    }                                                                                              \
    BLAS_ENTRY(getter, const Handle *handle, __typeof__(Type) *value) {                            \
        if (!handle || !value)                                                                     \
            return handle ? BLAS_INVALID : BLAS_NOT_INITIALIZED;                                   \
        *value = handle->member;                                                                   \
        return BLAS_SUCCESS;                                                                       \
    }

SETTING(Stream *, stream, cublasSetStream_v2, cublasGetStream_v2)
SETTING(int, math_mode, cublasSetMathMode, cublasGetMathMode)
SETTING(int, pointer_mode, cublasSetPointerMode_v2, cublasGetPointerMode_v2)
SETTING(int, atomics_mode, cublasSetAtomicsMode, cublasGetAtomicsMode)
SETTING(int, multiprocessors, cublasSetSmCountTarget, cublasGetSmCountTarget)

BLAS_ENTRY(cublasCreate_v2, Handle **handle) {
    if (!handle)
        return BLAS_INVALID;
    *handle = calloc(1, sizeof(Handle));
    return *handle ? BLAS_SUCCESS : BLAS_NO_MEMORY;
}

BLAS_ENTRY(cublasDestroy_v2, Handle *handle) {
    if (!handle)
        return BLAS_NOT_INITIALIZED;
    free(handle);
    return BLAS_SUCCESS;
}

// Nothing that runs needs a workspace, or has anything to log.

BLAS_ENTRY(cublasSetWorkspace_v2, const Handle *handle) {
    return handle ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;
}

BLAS_ENTRY(cublasLoggerConfigure, void) {
    return BLAS_SUCCESS;
}

BLAS_ENTRY(cublasGetVersion_v2, const Handle *handle, int *version) {
    (void)handle;
    if (version)
        *version = MAJOR_VERSION * 10000;
    return version ? BLAS_SUCCESS : BLAS_INVALID;
}

// The properties are the major version, the minor one and the patch level.
BLAS_ENTRY(cublasGetProperty, unsigned property, int *value) {
    if (!value || property > 2)
        return BLAS_INVALID;
    *value = property ? 0 : MAJOR_VERSION;
    return BLAS_SUCCESS;
}

ENTRY_RETURNING(const char *, cublasGetStatusName, BlasStatus status) {
    switch (status) {
    case BLAS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
    case BLAS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case BLAS_NO_MEMORY: return "CUBLAS_STATUS_ALLOC_FAILED";
    case BLAS_INVALID: return "CUBLAS_STATUS_INVALID_VALUE";
    }
    return "an unknown status of cuBLAS";
}

ENTRY_RETURNING(const char *, cublasGetStatusString, BlasStatus status) {
    return cublasGetStatusName(status);
}
