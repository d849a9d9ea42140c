__global__ void times_six(int *value) {
    *value *= 6;
}

int main() {
    int *value;
    cudaMallocManaged(&value, sizeof *value);
    *value = 7;
    times_six<<<1, 1>>>(value);
    return cudaDeviceSynchronize() != cudaSuccess || *value != 42;
}
