// European option prices by the Black-Scholes formula.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__device__ inline float cumulative_normal(float d) {
    // Abramowitz and Stegun's approximation 26.2.17.
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f +
             k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

__device__ inline void price(float &call, float &put, float stock, float strike, float years,
                             float rate, float volatility) {
    float root = sqrtf(years);
    float d1 = (logf(stock / strike) + (rate + 0.5f * volatility * volatility) * years) /
               (volatility * root);
    float n1 = cumulative_normal(d1), n2 = cumulative_normal(d1 - volatility * root);
    float discounted = strike * expf(-rate * years);
    call = stock * n1 - discounted * n2;
    put = discounted * (1.0f - n2) - stock * (1.0f - n1);
}

__global__ void black_scholes(float *call, float *put, const float *stock, const float *strike,
                              const float *years, float rate, float volatility, int count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
        price(call[i], put[i], stock[i], strike[i], years[i], rate, volatility);
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(2000, 1 << 17, 1 << 25);
    const float rate = 0.02f, volatility = 0.3f;
    Buffer<float> stock(count, uniform(5, 30)), strike(count, uniform(1, 100)),
        years(count, uniform(0.25f, 10)), call(count), put(count);
    run("black_scholes", [&] {
        black_scholes<<<blocks_for(count, 512), 128>>>(call.device, put.device, stock.device,
                                                       strike.device, years.device, rate,
                                                       volatility, count);
    });

    auto exact_call = [&](size_t i) {
        double spread = volatility * sqrt((double)years[i]);
        double d1 = (log((double)stock[i] / strike[i]) + rate * years[i]) / spread + spread / 2;
        return stock[i] * erfc(-d1 / M_SQRT2) / 2 -
               strike[i] * exp(-rate * years[i]) * erfc((spread - d1) / M_SQRT2) / 2;
    };
    expect_near("call", call, 1e-4, exact_call);
    expect_near("put", put, 1e-4, [&](size_t i) {
        return exact_call(i) - stock[i] + strike[i] * exp(-rate * years[i]);
    });
    return finish();
}
