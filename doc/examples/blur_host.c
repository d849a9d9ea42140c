// Runs blur.c's kernel from its PTX, and checks the result. Any C compiler builds this: it calls
// CUDA's runtime library, or ptxsim's stand-in for it.

#include <stdio.h>
#include <stdlib.h>

// These come from <cuda_runtime_api.h>, where there is a toolkit.
typedef struct {
    unsigned x, y, z;
} Dimensions;
int cudaLibraryLoadFromFile(void **library, const char *path, void *, void *, unsigned, void *,
                            void *, unsigned);
int cudaLibraryGetKernel(void **kernel, void *library, const char *name);
int cudaMallocManaged(void *pointer, size_t size, unsigned flags);
int cudaLaunchKernel(void *kernel, Dimensions grid, Dimensions block, void **arguments,
                     size_t shared_bytes, void *stream);
int cudaDeviceSynchronize(void);
const char *cudaGetErrorString(int status);
enum { cudaMemAttachGlobal = 1 };

enum { COUNT = 10000, THREADS = 128, BLOCKS = (COUNT + THREADS - 1) / THREADS };

static void check(int status) {
    if (status) {
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static float blur_on_host(const float *input, int index) {
    return (input[index ? index - 1 : 0] + input[index] +
            input[index + 1 < COUNT ? index + 1 : index]) /
           3;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: %s blur.ptx\n", arguments[0]);
        return 2;
    }
    void *library, *kernel;
    check(cudaLibraryLoadFromFile(&library, arguments[1], NULL, NULL, 0, NULL, NULL, 0));
    check(cudaLibraryGetKernel(&kernel, library, "blur"));

    int count = COUNT;
    float *input, *output;
    check(cudaMallocManaged(&input, COUNT * sizeof(float), cudaMemAttachGlobal));
    check(cudaMallocManaged(&output, COUNT * sizeof(float), cudaMemAttachGlobal));
    for (int index = 0; index < COUNT; index++)
        input[index] = (float)(index * index % 101);

    void *parameters[] = {&output, &input, &count};
    check(cudaLaunchKernel(kernel, (Dimensions){BLOCKS, 1, 1}, (Dimensions){THREADS, 1, 1},
                           parameters, 0, NULL));
    check(cudaDeviceSynchronize());

    int right = 0;
    for (int index = 0; index < COUNT; index++)
        right += output[index] == blur_on_host(input, index);
    printf("input  %6.2f %6.2f %6.2f %6.2f ...\n", input[0], input[1], input[2], input[3]);
    printf("output %6.2f %6.2f %6.2f %6.2f ...\n", output[0], output[1], output[2], output[3]);
    printf("%d blocks of %d threads: %d of %d results equal the host's\n", BLOCKS, THREADS, right,
           COUNT);
    return right != COUNT;
}
