// No load starts a trip early if the trip stores what it reads, even at another offset.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx
// RUN: ptxsim --kernel next_trip --block 32 %t.ptx 'f32[256]=1' 3 | grep ': 1 32 1024 32768 1'
// RUN: ptxsim --kernel neighbour --block 32 %t.ptx 'f32[33]=1' 3 | grep ': 1 30784 30784'
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx --remarks=pipeline 2>&1 | not grep pipelined

static float sum_in_block(float value) {
    static __shared__ float tile[32];
    tile[threadIdx.x] = value;
    __syncthreads();
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 32; i++)
        sum += tile[i];
    return sum;
}

__global__ void next_trip(float *rows, int n) {
    float *row = rows + threadIdx.x * 8;
    for (int k = 0; k < n; k++) {
        row[k + 1] = sum_in_block(row[k]);
        __syncthreads();
    }
}

__global__ void neighbour(float *values, int n) {
    for (int k = 0; k < n; k++) {
        values[threadIdx.x + 1] = sum_in_block(values[threadIdx.x]);
        __syncthreads();
    }
}

// A barrier orders restrict memory too.
__global__ void in_place(const float *in, float *restrict out, int n) {
    for (int k = 0; k < n; k++) {
        out[31 - threadIdx.x] = sum_in_block(in[threadIdx.x]);
        __syncthreads();
    }
}
