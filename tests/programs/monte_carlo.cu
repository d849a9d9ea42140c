// Asian options priced along random paths, and an integral, in float and in double.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

class Generator {
    uint64_t state;

  public:
    __host__ __device__ explicit Generator(uint64_t seed)
        : state(seed * 0x9e3779b97f4a7c15ull + 1) {
    }
    // In (0, 1].
    __host__ __device__ float uniform() {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        return ((uint32_t)(state >> 40) + 1) * (1.0f / (1 << 24));
    }
};

template <typename Real>
__host__ __device__ Real payoff(int path, int steps, Real drift, Real shock, Real strike) {
    Generator generator(path + 1);
    Real price = 1, sum = 0;
    for (int step = 0; step < steps; step++) {
        Real radius = sqrt(-2 * log((Real)generator.uniform()));
        price *= exp(drift + shock * radius * cos(Real(2 * M_PI) * generator.uniform()));
        sum += price;
    }
    return fmax(sum / steps - strike, Real(0));
}

template <typename Real>
__global__ void asian_options(Real *payoffs, int steps, Real drift, Real shock, Real strike) {
    int path = blockIdx.x * blockDim.x + threadIdx.x;
    payoffs[path] = payoff(path, steps, drift, shock, strike);
}

// The trapezoid rule for the normal density, from 0 to each limit.
__global__ void integrate(double *areas, const double *limits, int pieces) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double width = limits[i] / pieces, sum = 0;
    for (int piece = 0; piece <= pieces; piece++)
        sum += (piece == 0 || piece == pieces ? 0.5 : 1.0) * exp(-pow(piece * width, 2) / 2);
    areas[i] = sum * width / sqrt(2 * M_PI);
}

template <typename Real> void check_options(const char *name, double tolerance) {
    const int paths = sized(128, 1 << 14, 1 << 21), steps = 24;
    const Real drift = 0.001f, shock = 0.04f, strike = 0.9f;
    Buffer<Real> payoffs(paths);
    run(name,
        [&] { asian_options<<<paths / 128, 128>>>(payoffs.device, steps, drift, shock, strike); });
    expect_near(name, payoffs, tolerance,
                [&](int path) { return payoff<double>(path, steps, drift, shock, strike); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_options<float>("asian_options<float>", 1e-5);
    check_options<double>("asian_options<double>", 1e-13);

    const int count = sized(64, 1 << 14, 1 << 20);
    Buffer<double> limits(count, uniform(0, 3)), areas(count);
    run("integrate", [&] { integrate<<<count / 64, 64>>>(areas.device, limits.device, 64); });
    expect_near("areas", areas, 5e-5, [&](int i) { return erf(limits[i] / M_SQRT2) / 2; });
    return finish();
}
