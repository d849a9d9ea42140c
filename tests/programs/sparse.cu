// Products of a sparse matrix and a vector, in compressed rows and in padded columns.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

struct CompressedRows {
    const int *starts, *columns;
    const double *values;
    int rows;
};

__global__ void spmv_scalar(double *y, CompressedRows matrix, const double *x) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= matrix.rows)
        return;
    double sum = 0;
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; k++)
        sum += matrix.values[k] * x[matrix.columns[k]];
    y[row] = sum;
}

template <int LANES>
__global__ void spmv_vector(double *__restrict__ y, CompressedRows matrix,
                            const double *__restrict__ x) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / LANES, lane = thread % LANES;
    double sum = 0;
    if (row < matrix.rows)
        for (int k = matrix.starts[row] + lane, end = matrix.starts[row + 1]; k < end; k += LANES)
            sum += matrix.values[k] * __ldg(&x[matrix.columns[k]]);
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance, LANES);
    if (lane == 0 && row < matrix.rows)
        y[row] = sum;
}

__global__ void spmv_padded(double *y, const int *columns, const double *values, const double *x,
                            unsigned rows, unsigned width) {
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    double sum = 0;
    for (unsigned k = 0; k < width; k++) {
        int column = columns[k * rows + row];
        if (column >= 0)
            sum += values[k * rows + row] * x[column];
    }
    y[row] = sum;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int rows = sized(300, 1 << 13, 1 << 19), width = 40;
    int entries = 0;
    Buffer<int> starts(rows + 1,
                       [&](int row) { return entries += row ? random_below(width + 1) : 0; });
    Buffer<int> columns(entries, below(rows));
    Buffer<double> values(entries, uniform()), x(rows, uniform());
    auto padded = [&](auto &array, auto padding) {
        return [&, padding](int i) {
            int k = starts[i % rows] + i / rows;
            return k < starts[i % rows + 1] ? array[k] : padding;
        };
    };
    Buffer<int> padded_columns(rows * width, padded(columns, -1));
    Buffer<double> padded_values(rows * width, padded(values, 0.0));

    auto check = [&](const char *name, auto launch) {
        Buffer<double> y(rows);
        run(name, [&] { launch(y.device); });
        expect_near(name, y, 1e-12, [&](int row) {
            int first = starts[row];
            return sum_over(starts[row + 1] - first,
                            [&](int k) { return values[first + k] * x[columns[first + k]]; });
        });
    };
    const CompressedRows matrix = {starts.device, columns.device, values.device, rows};
    check("spmv_scalar",
          [&](double *y) { spmv_scalar<<<blocks_for(rows, 128), 128>>>(y, matrix, x.device); });
    check("spmv_vector",
          [&](double *y) { spmv_vector<8><<<blocks_for(rows, 16), 128>>>(y, matrix, x.device); });
    check("spmv_padded", [&](double *y) {
        spmv_padded<<<blocks_for(rows, 128), 128>>>(y, padded_columns.device, padded_values.device,
                                                    x.device, rows, width);
    });
    return finish();
}
