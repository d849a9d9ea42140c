// Eigen's fixed-size matrices in a kernel, and its Tensor module's own kernels.
// REQUIRES: nvcc
// RUN: %support/check_program %s -I/usr/include/eigen3 --expt-relaxed-constexpr -w
#include "../support/harness.cuh"

#define EIGEN_USE_GPU
#define EIGEN_NO_DEBUG
#include <Eigen/Geometry>
#include <Eigen/LU>
#include <unsupported/Eigen/CXX11/Tensor>

template <typename Real> __host__ __device__ Eigen::Matrix<Real, 3, 1> solve(const float *numbers) {
    using Matrix = Eigen::Matrix<Real, 3, 3>;
    Matrix a = Eigen::Map<const Eigen::Matrix3f>(numbers).cast<Real>();
    Matrix positive = a * a.transpose() + Matrix::Identity();
    return positive.inverse() * a.col(0).cross(a.col(1)) + a.diagonal() * positive.trace();
}

__global__ void solve_all(float *solutions, const float *numbers) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Eigen::Map<Eigen::Vector3f>(solutions + 3 * i) = solve<float>(numbers + 9 * i);
}

static void check_matrices() {
    const int count = sized(128, 1 << 14, 1 << 21);
    Buffer<float> numbers(9 * count, uniform()), solutions(3 * count);
    run("solve_all", [&] { solve_all<<<count / 128, 128>>>(solutions.device, numbers.device); });
    expect_near("solutions", solutions, 1e-5,
                [&](int i) { return solve<double>(&numbers[i / 3 * 9])[i % 3]; });
}

static void check_tensors() {
    const int rows = sized(40, 512, 4096), columns = sized(30, 250, 4000);
    Buffer<float> a(rows * columns, uniform()), b(rows, uniform()), c(rows * columns), sums(rows);
    Eigen::GpuStreamDevice stream;
    Eigen::GpuDevice device(&stream);
    using Matrix = Eigen::TensorMap<Eigen::Tensor<float, 2, Eigen::ColMajor, int>>;
    Matrix left(a.device, rows, columns), column(b.device, rows, 1),
        result(c.device, rows, columns);
    Eigen::TensorMap<Eigen::Tensor<float, 1, Eigen::ColMajor, int>> row_sums(sums.device, rows);

    run("Eigen::broadcast", [&] {
        result.device(device) =
            (left * column.broadcast(Eigen::array<int, 2>{1, columns})).exp() + 1.0f;
    });
    expect_near("broadcast", c, 1e-6, [&](int i) { return exp((double)a[i] * b[i % rows]) + 1; });
    run("Eigen::sum",
        [&] { row_sums.device(device) = left.square().sum(Eigen::array<int, 1>{1}); });
    expect_near("sum", sums, 1e-5, [&](int row) {
        return sum_over(columns, [&](int k) { return pow(a[k * rows + row], 2); });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_matrices();
    check_tensors();
    return finish();
}
