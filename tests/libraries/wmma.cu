// Matrix products on tensor cores, of halves and of bytes.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <mma.h>

using namespace nvcuda;

// C = A * B + 2 * C, with B stored by columns. Each warp owns a 16x16 tile.
template <typename Input, typename Output>
__global__ void tensor_product(Output *c, const Input *a, const Input *b, int n) {
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16, column = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, Input, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, Input, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, Output> sums, old;
    wmma::fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(left, a + row * n + k, n);
        wmma::load_matrix_sync(right, b + column * n + k, n);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::load_matrix_sync(old, c + row * n + column, n, wmma::mem_row_major);
    for (int i = 0; i < sums.num_elements; i++)
        sums.x[i] += 2 * old.x[i];
    wmma::store_matrix_sync(c + row * n + column, sums, n, wmma::mem_row_major);
}

// Small whole numbers, so that every sum is exact.
template <typename Input, typename Output> void check(const char *name) {
    const int n = sized(64, 256, 2048);
    auto small = [](int) { return (float)(random_below(15) - 7); };
    Buffer<Input> a(n * n, small), b(n * n, small);
    Buffer<Output> c(n * n, small);
    run(name, [&] {
        tensor_product<<<dim3(n / 16, n / 64), dim3(32, 4)>>>(c.device, a.device, b.device, n);
    });
    expect_equal(name, c, [&](int i) {
        return 2 * c[i] + sum_over(n, [&](int k) {
                   return (float)a[i / n * n + k] * (float)b[i % n * n + k];
               });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check<half, float>("tensor_product<__half, float>");
    check<signed char, int>("tensor_product<signed char, int>");
    return finish();
}
