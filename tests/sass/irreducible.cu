// RUN: for arch in 80 90; do \
// RUN:     nvcc-open -cudart shared -arch=sm_$arch %s -o %t && ptxsim --sass %t || exit; done
// Given a cycle with two entries, ptxas lets each diverged path count the outer loop down.
#include <stdio.h>

__host__ __device__ inline unsigned tangle(unsigned hash, const unsigned *words, int lane) {
    int trip = 0;
    if (lane & 4)
        goto inside;
    while (trip++ < 6 && (words[trip] & 3) != (hash & 3)) {
    inside:
        hash += hash * hash ^ lane;
    }
    return hash;
}

__host__ __device__ unsigned repeat(const unsigned *words, int lane) {
    unsigned hash = lane;
#pragma unroll 1
    for (int mask = 32; mask > 0; mask >>= 1)
        hash = hash * 31 + tangle(words[lane & 7], words, lane);
    return hash;
}

__global__ void kernel(unsigned *hashes, const unsigned *words) {
    hashes[threadIdx.x] = repeat(words, threadIdx.x);
}

int main() {
    unsigned *hashes, *words;
    cudaMallocManaged(&hashes, 32 * sizeof *hashes);
    cudaMallocManaged(&words, 8 * sizeof *words);
    for (int index = 0; index < 8; index++)
        words[index] = index * 2654435761u >> 7;
    kernel<<<1, 32>>>(hashes, words);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int lane = 0; lane < 32; lane++)
        wrong += hashes[lane] != repeat(words, lane);
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
