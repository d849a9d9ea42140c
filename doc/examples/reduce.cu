// Combines the values of a warp's 32 threads, for any type and any operation.
template <class T, class Combine> __device__ T reduce(T value, Combine combine) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0u, value, distance));
    return value;
}

extern "C" __global__ void largest(const float *values, float *result) {
    float most = reduce(values[threadIdx.x], [](float a, float b) { return max(a, b); });
    if (threadIdx.x == 0)
        *result = most;
}
