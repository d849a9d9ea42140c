// GLM's vectors, matrices and quaternions, against the host in double.
// REQUIRES: nvcc
// RUN: %support/check_program %s -w
#include "../support/harness.cuh"

#include <cuda.h>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

template <typename Real> __host__ __device__ glm::vec<3, Real> shade(const float *numbers) {
    using Vector = glm::vec<3, Real>;
    Vector position(numbers[0], numbers[1], numbers[2]),
        axis = glm::normalize(position + Vector(2));
    glm::mat<4, 4, Real> model = glm::translate(glm::mat<4, 4, Real>(1), axis) *
                                 glm::mat4_cast(glm::angleAxis(Real(numbers[3]), axis));
    Vector local(glm::inverse(model) * glm::vec<4, Real>(position, 1));
    return glm::mix(glm::reflect(local, axis), glm::cross(local, axis),
                    glm::clamp(local.x, Real(0), Real(1)));
}

__global__ void shade_all(glm::vec3 *colours, const float *numbers) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    colours[i] = shade<float>(numbers + 4 * i);
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int count = sized(128, 1 << 14, 1 << 22);
    Buffer<float> numbers(4 * count, uniform()), colours(3 * count);
    run("shade_all",
        [&] { shade_all<<<count / 128, 128>>>((glm::vec3 *)colours.device, numbers.device); });
    expect_near("colours", colours, 1e-5,
                [&](int i) { return shade<double>(&numbers[i / 3 * 4])[i % 3]; });
    return finish();
}
