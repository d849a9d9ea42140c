// European calls on a binomial tree: one block walks each option's tree back to its root.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int THREADS = 32, PER_THREAD = 4, STEPS = THREADS * PER_THREAD;

struct Option {
    float stock, strike, step_volatility, up_weight, down_weight;
};

__device__ inline float value_at_expiry(const Option &option, int ups) {
    float gain =
        option.stock * __expf(option.step_volatility * (2.0f * ups - STEPS)) - option.strike;
    return gain > 0.0f ? gain : 0.0f;
}

__global__ void binomial_options(float *prices, const Option *options) {
    __shared__ float exchange[THREADS + 1];
    const int thread = threadIdx.x;
    const Option option = options[blockIdx.x];

    float value[PER_THREAD + 1];
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        value[i] = value_at_expiry(option, thread * PER_THREAD + i);
    if (thread == 0)
        exchange[THREADS] = value_at_expiry(option, STEPS);

    for (int step = STEPS; step > 0; step--) {
        exchange[thread] = value[0];
        __syncthreads();
        value[PER_THREAD] = exchange[thread + 1];
        __syncthreads();
        if (step > thread * PER_THREAD) {
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++)
                value[i] = option.up_weight * value[i + 1] + option.down_weight * value[i];
        }
    }
    if (thread == 0)
        prices[blockIdx.x] = value[0];
}

static Option random_option(size_t) {
    double step = random_float(0.25f, 5) / STEPS, volatility = 0.2 * sqrt(step);
    double growth = exp(0.05 * step), up = exp(volatility);
    double probability = (growth - 1 / up) / (up - 1 / up);
    return {random_float(5, 30), random_float(5, 30), (float)volatility,
            (float)(probability / growth), (float)((1 - probability) / growth)};
}

static double price_on_host(const Option &option) {
    double value[STEPS + 1];
    for (int ups = 0; ups <= STEPS; ups++)
        value[ups] = fmax(0, option.stock * exp(option.step_volatility * (2.0 * ups - STEPS)) -
                                 option.strike);
    for (int step = STEPS; step > 0; step--)
        for (int i = 0; i < step; i++)
            value[i] = option.up_weight * value[i + 1] + option.down_weight * value[i];
    return value[0];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(8, 256, 1 << 18);
    Buffer<Option> options(count, random_option);
    Buffer<float> prices(count);
    run("binomial_options",
        [&] { binomial_options<<<count, THREADS>>>(prices.device, options.device); });
    expect_near("prices", prices, 2e-4, [&](size_t i) { return price_on_host(options[i]); });
    return finish();
}
