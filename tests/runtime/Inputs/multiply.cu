// The program of the projects that test the recipes for CI.
__global__ void multiply(int *value) {
    *value *= 6;
}

int main() {
    int *value;
    if (cudaMallocManaged(&value, sizeof *value))
        return 1;
    *value = 7;
    multiply<<<1, 1>>>(value);
    return cudaDeviceSynchronize() || *value != 42;
}
