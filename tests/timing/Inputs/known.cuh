// What the programs with known answers share. Each runs alike on a GPU and on the cycle model, and
// prints `known`, a name, its figure, and the least and most that are expected, between tabs. With
// `check`, a figure outside them fails the program. `full` takes sizes that suit a whole GPU.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_checked, is_full_size;
static int failures;
static cudaDeviceProp device;

#define CUDA_CHECK(call) check_status(call, __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char *file, int line) {
    if (status == cudaSuccess)
        return;
    printf("%s:%d: error: %s\n", file, line, cudaGetErrorName(status));
    exit(1);
}

inline void start(int argc, char **argv) {
    for (int index = 1; index < argc; index++) {
        is_checked |= !strcmp(argv[index], "check");
        is_full_size |= !strcmp(argv[index], "full");
    }
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
}

inline void expect_between(const char *name, double figure, double least, double most) {
    bool is_inside = figure >= least && figure <= most;
    printf("known\t%s\t%.4g\t%.4g\t%.4g%s\n", name, figure, least, most,
           is_checked && !is_inside ? "\tFAILED" : "");
    failures += is_checked && !is_inside;
}

inline void expect_published(const char *name, double figure, double published) {
    expect_between(name, figure, 0.9 * published, 1.1 * published);
}

template <typename T> T *allocate_zeros(size_t count) {
    T *array;
    CUDA_CHECK(cudaMalloc(&array, count * sizeof(T)));
    CUDA_CHECK(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

inline void flush_l2() {
    size_t bytes = 4 * (size_t)device.l2CacheSize;
    static char *filler = allocate_zeros<char>(bytes);
    CUDA_CHECK(cudaMemsetAsync(filler, 0, bytes));
}

// The least of a few runs, each with nothing of its own in L2. The model needs only one.
template <typename Launch> double seconds_of(Launch launch) {
    cudaEvent_t before, after;
    CUDA_CHECK(cudaEventCreate(&before));
    CUDA_CHECK(cudaEventCreate(&after));
    float least = 1e30f;
    for (int run = 0; run < (is_full_size ? 5 : 1); run++) {
        float milliseconds;
        flush_l2();
        CUDA_CHECK(cudaEventRecord(before));
        launch();
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaEventRecord(after));
        CUDA_CHECK(cudaEventSynchronize(after));
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, before, after));
        least = milliseconds < least ? milliseconds : least;
    }
    CUDA_CHECK(cudaEventDestroy(before));
    CUDA_CHECK(cudaEventDestroy(after));
    return least / 1e3;
}
