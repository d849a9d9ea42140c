// One step of an all-pairs gravity simulation, written with float4 operators.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const float SOFTENING = 0.01f;

__device__ inline float4 operator+(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

__device__ inline float4 operator-(const float4 &a, const float4 &b) {
    return make_float4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

// Scales the position alone: w holds the mass.
__device__ inline float4 operator*(float4 a, float scale) {
    return make_float4(a.x * scale, a.y * scale, a.z * scale, 0);
}

__device__ inline float4 &operator+=(float4 &a, const float4 &b) {
    return a = a + b;
}

__device__ inline float4 pull(float4 body, float4 other) {
    float4 apart = other - body;
    float inverse = rsqrtf(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + SOFTENING);
    return apart * (other.w * inverse * inverse * inverse);
}

__global__ void nbody_step(float4 *moved, float4 *velocities, const float4 *bodies, int count,
                           float step) {
    extern __shared__ float4 tile[];
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    float4 body = bodies[index], acceleration = {0, 0, 0, 0};
    for (int first = 0; first < count; first += blockDim.x) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int other = 0; other < blockDim.x; other++)
            acceleration += pull(body, tile[other]);
        __syncthreads();
    }
    velocities[index] += acceleration * step;
    moved[index] = body + velocities[index] * step;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(128, 1024, 67584), threads = sized(64, 256, 256);
    const float step = 0.5f;
    Buffer<float> bodies(
        4 * count, [&](int i) { return i % 4 == 3 ? random_float(0, 2) / count : random_float(); });
    Buffer<float> velocities(4 * count, uniform()), moved(4 * count);
    run("nbody_step", [&] {
        nbody_step<<<count / threads, threads, threads * sizeof(float4)>>>(
            (float4 *)moved.device, (float4 *)velocities.device, (float4 *)bodies.device, count,
            step);
    });
    expect_near("moved", moved, 1e-4, [&](int i) -> double {
        if (i % 4 == 3)
            return bodies[i];
        const float *body = &bodies[i / 4 * 4];
        double acceleration = sum_over(count, [&](int j) {
            const float *other = &bodies[4 * j];
            double square = SOFTENING + sum_over(3, [&](int k) {
                                return (other[k] - body[k]) * (other[k] - body[k]);
                            });
            return (other[i % 4] - body[i % 4]) * other[3] / (square * sqrt(square));
        });
        return bodies[i] + (velocities[i] + acceleration * step) * step;
    });
    return finish();
}
