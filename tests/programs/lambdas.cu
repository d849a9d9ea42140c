// Templated kernels that take lambdas, functors, views and expression templates.
// REQUIRES: nvcc
// RUN: %support/check_program %s --extended-lambda
#include "../support/harness.cuh"

template <typename Body> __global__ void for_each_index(int count, Body body) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
        body(i);
}

template <typename T> struct View {
    T *data;
    int stride;
    __host__ __device__ T &operator()(int row, int column) const {
        return data[row * stride + column];
    }
};

template <int N, typename Function> __device__ void repeat(Function &&function) {
    if constexpr (N > 0) {
        repeat<N - 1>(function);
        function(N - 1);
    }
}

template <typename T, int WINDOW, typename Map, typename Combine>
__global__ void fold_windows(T *output, View<const T> input, int rows, Map map, Combine combine) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    T window[WINDOW], result = T();
    repeat<WINDOW>([&](int i) { window[i] = map(input(row, i)); });
    for (const T &value : window)
        result = combine(result, value);
    output[row] = result;
}

struct Larger {
    template <typename T> __device__ T operator()(const T &a, const T &b) const {
        return a < b ? b : a;
    }
};

struct Leaf {
    const float *data;
    __device__ float operator[](int i) const {
        return data[i];
    }
};

template <typename Left, typename Right, char OPERATOR> struct Node {
    Left left;
    Right right;
    __device__ float operator[](int i) const {
        return OPERATOR == '+' ? left[i] + right[i] : left[i] * right[i];
    }
};

template <char OPERATOR, typename Left, typename Right>
Node<Left, Right, OPERATOR> node(Left left, Right right) {
    return {left, right};
}

template <typename Expression>
__global__ void assign(float *output, Expression expression, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        output[i] = expression[i];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(6000, 3 << 16, 36 << 20), rows = count / 6;
    Buffer<float> x(count, uniform()), y(count, uniform()), z(count);

    float scale = 2.5f, *output = z.device;
    const float *left = x.device, *right = y.device;
    auto saxpy = [=] __device__(int i) { output[i] = scale * left[i] + right[i]; };
    run("for_each_index", [&] { for_each_index<<<blocks_for(count, 256), 256>>>(count, saxpy); });
    expect_near("saxpy", z, 1e-6, [&](int i) { return 2.5 * x[i] + y[i]; });

    Buffer<float> peaks(rows);
    auto distance = [scale] __device__(float value) { return fabsf(value - scale); };
    run("fold_windows", [&] {
        fold_windows<float, 6><<<blocks_for(rows, 128), 128>>>(
            peaks.device, View<const float>{left, 6}, rows, distance, Larger());
    });
    expect_equal("peaks", peaks, [&](int row) {
        float peak = 0;
        for (int i = 0; i < 6; i++)
            peak = fmaxf(peak, fabsf(x[row * 6 + i] - scale));
        return peak;
    });

    Leaf a{left}, b{right};
    auto expression = node<'+'>(node<'*'>(a, node<'+'>(a, b)), b);
    run("assign", [&] { assign<<<blocks_for(count, 256), 256>>>(z.device, expression, count); });
    expect_near("assign", z, 1e-6, [&](int i) { return x[i] * ((double)x[i] + y[i]) + y[i]; });
    return finish();
}
