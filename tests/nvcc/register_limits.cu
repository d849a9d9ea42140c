// A block of 1,024 threads leaves each 64 registers, and one of 512 leaves 128. No optional
// transformation takes these kernels past either, or makes them spill under their launch bounds.
// REQUIRES: nvcc
// RUN: mkdir -p %t && cd %t && %python %S/Inputs/compare_resources.py %s

template <typename T, int N, typename Weight>
__device__ void accumulate(T *out, const T *a, int n, Weight weight) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T sums[N] = {};
    for (int k = 0; k < n; k++) {
        T x = a[i * n + k];
        for (int j = 0; j < N; j++)
            sums[j] += weight(x, k, j);
    }
    for (int j = 0; j < N; j++)
        out[i * N + j] = sums[j];
}

// A test of alignment would merge the loads, and ptxas would then unroll the loop.
template <typename T, int N> __device__ void project(T *out, const T *a, const T *b, int n) {
    accumulate<T, N>(out, a, n, [=](T x, int k, int j) { return x * b[k * N + j]; });
}
#define PROJECT(name, T, N, ...)                                                                   \
    __global__ void __VA_ARGS__ name(T *out, const T *a, const T *b, int n) {                      \
        project<T, N>(out, a, b, n);                                                               \
    }
PROJECT(doubles_14, double, 14)
PROJECT(doubles_16, double, 16)
PROJECT(floats_40, float, 40)
PROJECT(bounded, float, 24, __launch_bounds__(1024, 2))
PROJECT(limited, float, 24, __maxnreg__(40))

// ptxas fills the registers with loads and partial products, so the results cannot be in aligned
// runs as well, for wide stores.
PROJECT(longs_14, long long, 14)
PROJECT(longs_16, long long, 16)

// ptxas would unroll this loop.
__global__ void polynomial(double *out, const double *a, const double *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double coefficients[24];
    for (int j = 0; j < 24; j++)
        coefficients[j] = b[i * 24 + j];
    for (int k = 0; k < n; k++) {
        double x = a[k * n + i], y = 0;
        for (int j = 0; j < 24; j++)
            y = y * x + coefficients[j];
        out[k * n + i] = y;
    }
}

// Wide loads of `b` would be in flight while all of `row` is live.
__global__ void reverse(float *out, const float *a, const float *b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float row[40], dot = 0;
    for (int j = 0; j < 40; j++) {
        row[j] = a[i * 40 + j];
        dot += row[j] * b[j];
    }
    for (int j = 0; j < 40; j++)
        out[i * 40 + j] = row[39 - j] * dot;
}

// These loads need no test to be merged.
__device__ double doubles[1 << 16];
__device__ float floats[1 << 16];
__global__ void doubles_20(double *out, const double *a, int n) {
    project<double, 20>(out, a, doubles, n);
}
__global__ void floats_108(float *out, const float *a, int n) {
    project<float, 108>(out, a, floats, n);
}

// Unrolling would bring these arrays into registers, where nvcc leaves them in local memory.
__global__ void exponentials(float *out, const float *a, const float *b, int n) {
    accumulate<float, 128>(out, a, n,
                           [=](float x, int k, int j) { return expf(x * b[k + j * n]); });
}
__global__ void eliminate(float *out, const float *a) {
    float m[8][8];
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 8; column++)
            m[row][column] = a[threadIdx.x * 64 + row * 8 + column];
    for (int k = 0; k < 8; k++)
        for (int row = k + 1; row < 8; row++) {
            float factor = m[row][k] / m[k][k];
            for (int column = k; column < 8; column++)
                m[row][column] -= factor * m[k][column];
        }
    for (int row = 0; row < 8; row++)
        out[threadIdx.x * 8 + row] = m[row][row];
}
