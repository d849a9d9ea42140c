// Rays through glowing clouds, written with small classes. The host repeats it in double.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int CLOUDS = 5, STEPS = 16;

template <typename Real> struct Vector {
    Real x, y, z;

    __host__ __device__ Vector(Real x = 0, Real y = 0, Real z = 0) : x(x), y(y), z(z) {
    }
    template <typename Other>
    __host__ __device__ explicit Vector(const Vector<Other> &other)
        : Vector(other.x, other.y, other.z) {
    }
    __host__ __device__ friend Vector operator+(const Vector &a, const Vector &b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    __host__ __device__ friend Vector operator*(const Vector &a, Real scale) {
        return {a.x * scale, a.y * scale, a.z * scale};
    }
    __host__ __device__ friend Vector operator-(const Vector &a, const Vector &b) {
        return a + b * -1;
    }
    __host__ __device__ Real dot(const Vector &other) const {
        return x * other.x + y * other.y + z * other.z;
    }
    __host__ __device__ Vector unit() const {
        return *this * (1 / sqrt(dot(*this)));
    }
};

template <typename Real> struct Ray {
    Vector<Real> origin, direction;

    __host__ __device__ Vector<Real> at(Real distance) const {
        return origin + direction * distance;
    }
};

struct Cloud {
    Vector<float> centre, colour;
    float sharpness;

    template <typename Real> __host__ __device__ Real density(const Vector<Real> &point) const {
        Vector<Real> apart = point - Vector<Real>(centre);
        return exp(-sharpness * apart.dot(apart));
    }
};

struct Scene {
    Cloud clouds[CLOUDS];
    int cloud_count, side;
};

template <typename Real> __host__ __device__ Vector<Real> trace(const Scene &scene, int x, int y) {
    const Real step = Real(3) / STEPS;
    Ray<Real> ray = {
        {0, 0, -3},
        Vector<Real>(Real(x) / scene.side - Real(0.5), Real(y) / scene.side - Real(0.5), 1).unit()};
    Vector<Real> light;
    Real clearness = 1;
    for (int i = 0; i < STEPS; i++) {
        Vector<Real> point = ray.at(Real(1.5) + i * step);
        Real fog = 0;
        for (int k = 0; k < scene.cloud_count; k++) {
            const Cloud &cloud = scene.clouds[k];
            Real density = cloud.density(point);
            light = light + Vector<Real>(cloud.colour) * (density * clearness * step);
            fog += density;
        }
        clearness /= 1 + fog * step;
    }
    return light;
}

__global__ void march_rays(Vector<float> *image, Scene scene) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * scene.side + x] = trace<float>(scene, x, y);
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int side = sized(16, 96, 2048);
    Scene scene = {{}, CLOUDS, side};
    for (Cloud &cloud : scene.clouds)
        cloud = {{random_float(), random_float(), random_float()},
                 {random_float(0, 1), random_float(0, 1), random_float(0, 1)},
                 random_float(1, 4)};
    Buffer<float> image(3 * side * side);
    run("march_rays", [&] {
        march_rays<<<dim3(side / 16, side / 8), dim3(16, 8)>>>((Vector<float> *)image.device,
                                                               scene);
    });
    expect_near("image", image, 1e-5, [&](int i) {
        Vector<double> light = trace<double>(scene, i / 3 % side, i / 3 / side);
        return i % 3 == 0 ? light.x : i % 3 == 1 ? light.y : light.z;
    });
    return finish();
}
