// Narrow integers, wide shift counts, and products that must not be fused.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

// ptxas 13 loses the sign extension after a 16-bit negation, which a simulator of PTX cannot see.
// PTX-LABEL: .entry narrow(
// PTX-NOT: {{neg.s16|abs.s16|sub.[su]16[^,]*, 0,}}
extern "C" __global__ void narrow(int *out, const short *shorts, char2 pair, int word) {
    short value = shorts[0], negated = (short)-value;
    out[0] = negated;
    out[1] = negated > 0;
    out[2] = (unsigned short)(value < 0 ? -value : value);
    out[3] = pair.x;
    out[4] = (unsigned char)pair.x;
    out[5] = pair.y;
    out[6] = (int)(word & 0xf0000000) >> 28;
    out[7] = pair.x < pair.y;
}

// PTX takes a shift's count as 32 bits, and clamps it.
// PTX-LABEL: .entry shifts(
extern "C" __global__ void shifts(uint64_t *out, uint64_t value, uint64_t count) {
    out[0] = count < 64 ? value << count : 0;
    out[1] = value << (count & 63) | value >> (-count & 63);
    out[2] = __funnelshift_r(0u, (unsigned)value, (unsigned)count);
}

// ptxas itself fuses a product and a sum that do not say how they round.
// PTX-LABEL: .entry rounded(
// PTX: mul.rn.f32
// PTX: add.rn.f32
extern "C" __global__ void rounded(float *out, float a, float b, float c) {
    *out = __fadd_rn(__fmul_rn(a, b), c);
}

// Fusing one use of the product would leave its rounding error.
__global__ void product_less_itself(float *out, float a, float b) {
    float product = a * b;
    *out = product - product;
}

int main() {
    Buffer<short> shorts(1, filled_with(-32768));
    Buffer<int> ints(8);
    const int narrow_results[] = {-32768, 0, 32768, -1, 255, 2, -8, 1};
    run("narrow", [&] { narrow<<<1, 1>>>(ints.device, shorts.device, {-1, 2}, INT32_MIN); });
    expect_equal("narrow", ints, [&](int i) { return narrow_results[i]; });

    Buffer<uint64_t> longs(3);
    const uint64_t shift_results[] = {0, 3, 0x80000000};
    run("shifts", [&] { shifts<<<1, 1>>>(longs.device, 0x8000000000000001, 0x100000001); });
    expect_equal("shifts", longs, [&](int i) { return shift_results[i]; });

    Buffer<float> floats(2);
    const float factor = 1 + 0x1p-12f;
    run("rounded", [&] { rounded<<<1, 1>>>(floats.device, factor, factor, -(1 + 0x1p-11f)); });
    run("product_less_itself",
        [&] { product_less_itself<<<1, 1>>>(floats.device + 1, factor, factor); });
    expect_equal("unfused", floats, filled_with(0));
    return finish();
}
