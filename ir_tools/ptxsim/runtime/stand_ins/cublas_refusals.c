// The calls of cuBLAS that the stand-in refuses: every name that cublas.c does not define.
#include "ir_tools/ptxsim/runtime/runtime.h"

#define NAME(name)                                                                                 \
    static void refuse_##name(void) {                                                              \
        ptxsim_refuse_call("cublas" #name, "which is in the closed library cuBLAS. Build the "     \
                                           "program to use its own kernels, or run it on a GPU");  \
    }                                                                                              \
    EXPORTED __attribute__((weak, alias("refuse_" #name))) void cublas##name(void),                \
        cublas##name##_64(void), cublas##name##_v2(void), cublas##name##_v2_64(void);

// The build makes this list from cublas.txt.
#ifdef CUBLAS_NAMES
#include CUBLAS_NAMES
#endif
