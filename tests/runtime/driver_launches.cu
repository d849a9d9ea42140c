// Modules, libraries, the linker, and the ways to launch through the driver API.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
// RUN: %build_host -DCUDA_API_PER_THREAD_DEFAULT_STREAM && ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/driver.h"

#include <alloca.h>

#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"

static char caller[] = HEADER ".extern .func (.reg .b32 r) answer();\n"
                              ".visible .global .u32 result;\n"
                              ".visible .entry ask() { .reg .b32 r; call (r), answer;\n"
                              "st.global.u32 [result], r; ret; }";
static char callee[] = HEADER ".visible .func (.reg .b32 r) answer() { mov.b32 r, 42; ret; }";

static void check_linker() {
    char log[16] = "stale";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log}, *image;
    CUlinkState linker;
    size_t size;
    OK(cuLinkCreate(2, options, values, &linker));
    OK(cuLinkAddData(linker, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, 0, 0));
    OK(cuLinkAddData(linker, CU_JIT_INPUT_PTX, callee, strlen(callee), nullptr, 0, 0, 0));
    OK(cuLinkComplete(linker, &image, &size));
    assert(!*log && !values[1]);
    void *copy = memcpy(alloca(size), image, size);
    OK(cuLinkDestroy(linker));

    CUlibrary library;
    CUkernel kernel;
    CUdeviceptr result;
    OK(cuLibraryLoadData(&library, copy, 0, 0, 0, 0, 0, 0));
    OK(cuLibraryEnumerateKernels(&kernel, 1, library));
    OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
    OK(cuLibraryGetGlobal(&result, &size, library, "result"));
    assert(size == 4 && value_at(result) == 42);
    OK(cuLibraryUnload(library));
    GIVES(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0), INVALID_HANDLE);
}

static void check_argument_buffer() {
    struct {
        CUdeviceptr values;
        int digit;
    } buffer = {zeros(1), 6};
    size_t size = 12;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    CUlaunchConfig launch = {1, 1, 1, 1, 1, 1};
    OK(cuLaunchKernelEx(&launch, function("append_digit"), nullptr, extra));
    assert(value_at(buffer.values) == 6);
    GIVES(cuLaunchKernelEx(&launch, function("append_digit"), extra, extra), INVALID_VALUE);
    size = 8;
    GIVES(cuLaunchKernelEx(&launch, function("append_digit"), nullptr, extra), INVALID_VALUE);
}

static void check_attributes() {
    int value, grid, block;
    unsigned count;
    CUfunction bounded = function("bounded"), missing;
    GIVES(cuModuleGetFunction(&missing, module, "missing"), NOT_FOUND);
    OK(cuModuleGetFunctionCount(&count, module));
    assert(count == 3);
    OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, bounded));
    assert(value == 20000);
    OK(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
    OK(cuLaunchKernel(function("bounded"), 1, 1, 1, 1, 1, 1, 60000, 0, nullptr, nullptr));
    GIVES(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_NUM_REGS, 8), INVALID_VALUE);
    GIVES(cuLaunchKernel(bounded, 0, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr), INVALID_VALUE);
    OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, bounded, nullptr, 0, 0));
    assert(block == 128 && grid == 16 * 11);
}

static void check_streams_and_graphs() {
    CUdeviceptr value = zeros(1);
    CUstream stream;
    CUevent before, after;
    CUgraph graph;
    CUgraphExec executable;
    float milliseconds = -1;
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuEventCreate(&before, 0));
    OK(cuEventCreate(&after, 0));
    OK(cuEventRecord(before, stream));
    OK(cuStreamWriteValue32(stream, value, 1, 0));
    OK(cuStreamWaitValue32(stream, value, 1, CU_STREAM_WAIT_VALUE_EQ));

    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(append(value, 2, stream));
    CUstreamCaptureStatus status;
    const CUgraphNode *last;
    size_t count;
    OK(cuStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count));
    assert(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 1);
    CUgraphNode first = *last, second;
    OK(cuStreamEndCapture(stream, &graph));

    int digit = 3;
    void *arguments[] = {&value, &digit};
    CUDA_KERNEL_NODE_PARAMS node = {function("append_digit"), 1, 1, 1, 1, 1, 1, 0, arguments};
    OK(cuGraphAddKernelNode(&second, graph, &first, 1, &node));
    OK(cuGraphInstantiate(&executable, graph, 0));
    assert(value_at(value) == 1);
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    OK(cuEventRecord(after, stream));
    OK(cuEventSynchronize(after));
    OK(cuEventElapsedTime(&milliseconds, before, after));
    assert(value_at(value) == 12323 && milliseconds >= 0);
}

int main(int, char **arguments) {
    start(arguments);
    CUmodule missing;
    GIVES(cuModuleLoad(&missing, "missing.ptx"), FILE_NOT_FOUND);
    check_linker();
    check_argument_buffer();
    check_attributes();
    check_streams_and_graphs();
}
