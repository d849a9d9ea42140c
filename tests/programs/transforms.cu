// A radix-4 Fourier transform with a complex class, and a Walsh-Hadamard transform.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int POINTS = 256;

class alignas(8) Complex {
  public:
    Complex() = default;
    __device__ Complex(float real, float imaginary) : real(real), imaginary(imaginary) {
    }
    __device__ static Complex turn(float half_turns) {
        Complex result;
        sincospif(half_turns, &result.imaginary, &result.real);
        return result;
    }
    __device__ Complex operator+(const Complex &other) const {
        return {real + other.real, imaginary + other.imaginary};
    }
    __device__ Complex operator-(const Complex &other) const {
        return {real - other.real, imaginary - other.imaginary};
    }
    __device__ Complex operator*(const Complex &other) const {
        return {real * other.real - imaginary * other.imaginary,
                real * other.imaginary + imaginary * other.real};
    }
    __device__ Complex times_minus_i() const {
        return {imaginary, -real};
    }

  private:
    float real, imaginary;
};

__device__ void butterfly(Complex *four) {
    Complex a = four[0] + four[2], b = four[0] - four[2];
    Complex c = four[1] + four[3], d = (four[1] - four[3]).times_minus_i();
    four[0] = a + c;
    four[1] = b + d;
    four[2] = a - c;
    four[3] = b - d;
}

// Stockham's ordering needs no bit reversal.
__global__ void fourier(Complex *output, const Complex *input) {
    __shared__ Complex exchange[POINTS];
    const int thread = threadIdx.x, first = blockIdx.x * POINTS;
    Complex four[4];
    for (int i = 0; i < 4; i++)
        four[i] = input[first + thread + i * POINTS / 4];
    for (int span = 1; span < POINTS; span *= 4) {
        int phase = thread % span;
        for (int i = 1; i < 4; i++)
            four[i] = four[i] * Complex::turn(-0.5f * i * phase / span);
        butterfly(four);
        __syncthreads();
        for (int i = 0; i < 4; i++)
            exchange[(thread - phase) * 4 + phase + i * span] = four[i];
        __syncthreads();
        for (int i = 0; i < 4; i++)
            four[i] = exchange[thread + i * POINTS / 4];
    }
    for (int i = 0; i < 4; i++)
        output[first + thread + i * POINTS / 4] = four[i];
}

__global__ void walsh_hadamard(float *output, const float *input, int log_size) {
    extern __shared__ float tile[];
    const int size = 1 << log_size, first = blockIdx.x << log_size;
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        tile[i] = input[first + i];
    for (int stride = size / 2; stride > 0; stride >>= 1) {
        __syncthreads();
        for (int pair = threadIdx.x; pair < size / 2; pair += blockDim.x) {
            int low = pair / stride * 2 * stride + pair % stride;
            float a = tile[low], b = tile[low + stride];
            tile[low] = a + b;
            tile[low + stride] = a - b;
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        output[first + i] = tile[i];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int batches = sized(4, 256, 1 << 16), size = 2 * POINTS;
    Buffer<float> input(batches * size, uniform()), output(batches * size);
    run("fourier", [&] {
        fourier<<<batches, POINTS / 4>>>((Complex *)output.device, (Complex *)input.device);
    });
    expect_near("fourier", output, 5e-5, [&](int i) {
        const float *signal = &input[i - i % size];
        return sum_over(POINTS, [&](int k) {
            double angle = -2 * M_PI * (i % size / 2) * k / POINTS - (i % 2 ? M_PI / 2 : 0);
            return signal[2 * k] * cos(angle) - signal[2 * k + 1] * sin(angle);
        });
    });

    run("walsh_hadamard", [&] {
        walsh_hadamard<<<batches, 128, size * sizeof(float)>>>(output.device, input.device, 9);
    });
    expect_near("walsh_hadamard", output, 5e-5, [&](int i) {
        return sum_over(size, [&](int k) {
            return (__builtin_parity(i & k) ? -1 : 1) * input[i - i % size + k];
        });
    });
    return finish();
}
