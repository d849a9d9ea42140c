// Streams, events and callbacks, from several host threads too.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/host.h"

#include <pthread.h>

static void append_eight(void *value) {
    *(int *)value = *(int *)value * 10 + 8;
}

static void *use_own_stream(void *) {
    cudaStream_t stream;
    SUCCEEDS(cudaStreamCreate(&stream));
    for (int round = 0; round < 100; round++) {
        int *value = zeroed(1);
        SUCCEEDS(append_digit(value, round, stream));
        assert(read(value) == round);
        SUCCEEDS(cudaFree(value));
    }
    return nullptr;
}

int main(int, char **arguments) {
    load(arguments);
    cudaStream_t first, second;
    cudaEvent_t start, done, untimed;
    int *value, priority;
    float milliseconds;
    SUCCEEDS(cudaStreamCreate(&first));
    SUCCEEDS(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
    SUCCEEDS(cudaStreamGetPriority(second, &priority));
    SUCCEEDS(cudaEventCreate(&start));
    SUCCEEDS(cudaEventCreate(&done));
    SUCCEEDS(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SUCCEEDS(cudaMallocManaged(&value, sizeof *value));
    *value = 0;

    SUCCEEDS(cudaEventRecord(start, first));
    FAILS(cudaEventElapsedTime(&milliseconds, start, done), cudaErrorInvalidResourceHandle);
    SUCCEEDS(append_digit(value, 1, first));
    SUCCEEDS(cudaEventRecord(untimed, first));
    SUCCEEDS(cudaStreamWaitEvent(second, untimed));
    SUCCEEDS(cudaLaunchHostFunc(second, append_eight, value));
    SUCCEEDS(append_digit(value, 2, second));
    SUCCEEDS(cudaEventRecord(done, second));
    SUCCEEDS(cudaEventSynchronize(done));
    SUCCEEDS(cudaEventElapsedTime(&milliseconds, start, done));
    assert(*value == 182 && milliseconds > 0 && priority == -1);
    FAILS(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
    SUCCEEDS(cudaStreamDestroy(first));
    FAILS(append_digit(value, 3, first), cudaErrorInvalidResourceHandle);

    pthread_t threads[4];
    for (pthread_t &thread : threads)
        pthread_create(&thread, nullptr, use_own_stream, nullptr);
    for (pthread_t thread : threads)
        pthread_join(thread, nullptr);
}
