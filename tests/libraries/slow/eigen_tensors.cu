// Eigen's heavier Tensor kernels. Each expression runs on the device and on the host.
#include "../../support/harness.cuh"

#define EIGEN_USE_GPU
#define EIGEN_NO_DEBUG
#include <unsupported/Eigen/CXX11/Tensor>

const int SIDE = 24;

using Matrix = Eigen::TensorMap<Eigen::Tensor<float, 2>>;

template <typename Expression>
void check(const char *name, int rows, int columns, Expression expression) {
    Buffer<float> a(SIDE * SIDE, uniform()), b(SIDE * SIDE, uniform()), result(rows * columns);
    Eigen::GpuStreamDevice stream;
    Eigen::GpuDevice device(&stream);
    Matrix got(result.device, rows, columns), wanted(result.host, rows, columns);
    const Matrix device_a(a.device, SIDE, SIDE), device_b(b.device, SIDE, SIDE);
    const Matrix host_a(a.host, SIDE, SIDE), host_b(b.host, SIDE, SIDE);
    run(name, [&] { got.device(device) = expression(device_a, device_b); });
    wanted = expression(host_a, host_b);
    expect_near(name, result, 1e-4, [&](int i) { return result[i]; });
}

int main() {
    using Two = Eigen::array<Eigen::Index, 2>;
    check("contraction", SIDE, SIDE, [](const Matrix &a, const Matrix &b) {
        return a.contract(b, Eigen::array<Eigen::IndexPair<Eigen::Index>, 1>{
                                 Eigen::IndexPair<Eigen::Index>(1, 0)});
    });
    check("shuffle, slice and pad", 12, 9, [](const Matrix &a, const Matrix &) {
        return a.shuffle(Two{1, 0})
            .slice(Two{3, 4}, Two{9, 7})
            .pad(Eigen::array<std::pair<int, int>, 2>{{{1, 2}, {2, 0}}});
    });
    check("functions", SIDE, SIDE, [](const Matrix &a, const Matrix &b) {
        return (a > b).select(a.tanh() + b.erf(), (a.abs() + 1.0f).log() * b.sigmoid());
    });
    check("full reduction", 1, 1, [](const Matrix &a, const Matrix &b) {
        return (a * b).sum().reshape(Two{1, 1});
    });
    check("running sums", SIDE, SIDE, [](const Matrix &a, const Matrix &) { return a.cumsum(1); });
    return finish();
}
