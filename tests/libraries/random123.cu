// Random123's counter-based generators, which need 128-bit products, against the host.
// REQUIRES: nvcc
// RUN: %support/check_program %s -w
#include "../support/harness.cuh"

#include <Random123/philox.h>
#include <Random123/threefry.h>

template <typename Generator> __host__ __device__ uint64_t draw(unsigned index) {
    typename Generator::ctr_type counter = {{index, 0x12345678}};
    typename Generator::key_type key = {{0xdecafbad, 7}};
    auto words = Generator()(counter, key);
    return words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3];
}

template <typename Generator> __global__ void draw_all(uint64_t *output) {
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    output[index] = draw<Generator>(index);
}

template <typename Generator> void check(const char *name) {
    Buffer<uint64_t> output(sized(128, 1 << 14, 1 << 24));
    run(name, [&] { draw_all<Generator><<<output.count / 128, 128>>>(output.device); });
    expect_equal(name, output, draw<Generator>);
}

int main(int argc, char **argv) {
    start(argc, argv);
    check<r123::Philox4x32>("Philox4x32");
    check<r123::Philox4x64>("Philox4x64");
    check<r123::Threefry4x64>("Threefry4x64");
    return finish();
}
