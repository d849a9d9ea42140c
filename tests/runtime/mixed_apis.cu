// A program that nvcc builds can mix the two APIs, and needs no cuInit after using the runtime.
// REQUIRES: nvcc
// RUN: nvcc-open -cudart shared %s -L%build/lib/nvopencc/ptxsim -l:libcuda.so.1 -o %t
// RUN: ptxsim %t
#include <assert.h>
#include <cuda.h>

__global__ void add(int *value, int amount) {
    *value += amount;
}

int main() {
    int *value, amount = 2, result, device = -1;
    assert(cuDeviceGet(&device, 0) == CUDA_ERROR_NOT_INITIALIZED);
    assert(!cudaMalloc(&value, sizeof *value) && !cuMemsetD32((CUdeviceptr)value, 30, 1));
    add<<<1, 1>>>(value, 10);

    cudaFunction_t function;
    void *arguments[] = {&value, &amount};
    assert(!cudaGetFuncBySymbol(&function, (void *)add));
    assert(!cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
    assert(!cuMemcpyDtoH(&result, (CUdeviceptr)value, sizeof result) && result == 42);

    char bus[16];
    assert(!cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    assert(!cudaDeviceGetByPCIBusId(&device, bus) && device == 0);
}
