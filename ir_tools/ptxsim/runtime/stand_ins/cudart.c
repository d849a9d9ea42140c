// libcudart.so.12 and libcudart.so.13. The runtime itself is in libcuda.so.1. These give its names
// the version that programs ask for, and hold the few calls that differ between releases.
#include "ir_tools/ptxsim/runtime/runtime.h"

#ifndef MAJOR_VERSION
#define MAJOR_VERSION 13
#endif

// The loader binds an indirect function to what its resolver returns, so a call costs nothing more.
#define FORWARD(name)                                                                              \
    void ptxsim_##name(void);                                                                      \
    __attribute__((used)) static void (*resolve_##name(void))(void) {                              \
        return ptxsim_##name;                                                                      \
    }                                                                                              \
    EXPORTED void forward_##name(void) __asm__(#name) __attribute__((ifunc("resolve_" #name)));

// The build lists each function of the runtime that libcuda.so.1 exports.
#ifdef FORWARDED_NAMES
#include FORWARDED_NAMES
#endif

ENTRY(cudaRuntimeGetVersion, int *version) {
    *version = MAJOR_VERSION * 1000;
    return SUCCESS;
}

ENTRY(cudaGetDeviceProperties, char *bytes, int device) {
    return ptxsim_get_properties(bytes, device, MAJOR_VERSION);
}

ALSO_KNOWN_AS(cudaGetDeviceProperties_v2, cudaGetDeviceProperties);

// The program's minor release is unknown. A function that the first lacks comes from the last.
ENTRY(cudaGetDriverEntryPoint, const char *name, void **function, uint64_t flags, int *outcome) {
    unsigned first = MAJOR_VERSION * 1000, last = first + 990;
    Status status = cudaGetDriverEntryPointByVersion(name, function, first, flags, outcome);
    if (status || *function)
        return status;
    return cudaGetDriverEntryPointByVersion(name, function, last, flags, outcome);
}

// CUDA 12's header calls this by a name with a suffix.
ENTRY(cudaStreamGetCaptureInfo, Stream *stream, int *status, uint64_t *id, Graph **graph,
      GraphNode *const **dependencies, const void **edges, size_t *count) {
    return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edges, count);
}
