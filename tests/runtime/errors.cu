// Errors of a call are reported once. A kernel's fault stays until the device is reset.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim --error-exitcode 0 %t %S/Inputs/kernels.ptx 2>&1 | FileCheck %s
// CHECK: note: append_digit is not launched: {{.*}} of (1025,1,1) threads does not fit the device's
// CHECK: in kernel append_digit
#include "Inputs/host.h"

int main(int, char **arguments) {
    load(arguments);
    int *value = zeroed(1), *counter;
    assert(append_digit(value, 1, 0, 1025) == cudaErrorInvalidConfiguration);
    assert(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
    assert(cudaGetLastError() == cudaErrorInvalidConfiguration);
    SUCCEEDS(cudaGetLastError());
    FAILS(cudaLaunchKernel(&value, 1, 1, 0, 0, 0), cudaErrorInvalidDeviceFunction);
    FAILS(cudaLaunchKernel(kernel("bounded"), 1, 129, 0, 0, 0), cudaErrorLaunchOutOfResources);
    FAILS(cudaSetDevice(1), cudaErrorInvalidDevice);
    FAILS(cudaMemcpyToSymbol(value, &value, 4), cudaErrorInvalidSymbol);

    SUCCEEDS(cudaLibraryGetGlobal((void **)&counter, 0, library, "counter"));
    SUCCEEDS(append_digit(counter, 1));
    assert(read(counter) == 71);

    SUCCEEDS(append_digit(value, 1, 0, 2));
    FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    FAILS(cudaMalloc(&value, 4), cudaErrorIllegalAddress);
    FAILS(append_digit(counter, 1), cudaErrorIllegalAddress);
    assert(!strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorIllegalAddress"));

    SUCCEEDS(cudaDeviceReset());
    assert(read(counter) == 7);
    FAILS(cudaFree(value), cudaErrorInvalidValue);
}
