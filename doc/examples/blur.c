// Averages each sample with its neighbours. A block first copies its samples to shared memory.

enum { THREADS = 128, RADIUS = 1 };

static int clamp(int index, int count) {
    return index < 0 ? 0 : index < count ? index : count - 1;
}

__global__ void blur(float *output, const float *input, int count) {
    __shared__ float tile[THREADS + 2 * RADIUS];
    int first = blockIdx.x * THREADS, thread = threadIdx.x;
    for (int slot = thread; slot < THREADS + 2 * RADIUS; slot += THREADS)
        tile[slot] = input[clamp(first + slot - RADIUS, count)];
    __syncthreads();

    float sum = 0;
    for (int offset = 0; offset <= 2 * RADIUS; offset++)
        sum += tile[thread + offset];
    if (first + thread < count)
        output[first + thread] = sum / (2 * RADIUS + 1);
}
