// A lattice Boltzmann step, and the fluxes of the Euler equations on an unstructured mesh.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

__global__ void lattice_boltzmann(float *next, const float *cells, int width, int height,
                                  float relaxation) {
    const int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    const float weight[9] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                             1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    float arriving[9], density = 0, ux = 0, uy = 0;
    for (int k = 0; k < 9; k++) {
        arriving[k] = cells[(k * height + (y - dy[k] + height) % height) * width +
                            (x - dx[k] + width) % width];
        density += arriving[k];
        ux += dx[k] * arriving[k];
        uy += dy[k] * arriving[k];
    }
    ux /= density;
    uy /= density;
    for (int k = 0; k < 9; k++) {
        float along = 3 * (dx[k] * ux + dy[k] * uy);
        float equilibrium =
            weight[k] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        next[(k * height + y) * width + x] = arriving[k] + relaxation * (equilibrium - arriving[k]);
    }
}

const int FACES = 4, VARIABLES = 5;

// Density, three momenta and energy. The host uses it in double.
template <typename Real> struct Gas {
    Real values[VARIABLES];

    __host__ __device__ Gas(const float *variables, int cell, int count) {
        for (int i = 0; i < VARIABLES; i++)
            values[i] = variables[i * count + cell];
    }
    __host__ __device__ Real velocity(int axis) const {
        return values[1 + axis] / values[0];
    }
    __host__ __device__ Real speed_squared() const {
        return velocity(0) * velocity(0) + velocity(1) * velocity(1) + velocity(2) * velocity(2);
    }
    __host__ __device__ Real pressure() const {
        return Real(0.4) * (values[4] - values[0] * speed_squared() / 2);
    }
    __host__ __device__ Real fastest_wave() const {
        return sqrt(speed_squared()) + sqrt(Real(1.4) * pressure() / values[0]);
    }
    __host__ __device__ Real flux(int variable, const float *normal) const {
        Real through = velocity(0) * normal[0] + velocity(1) * normal[1] + velocity(2) * normal[2];
        switch (variable) {
        case 0: return values[0] * through;
        case 4: return (values[4] + pressure()) * through;
        default: return values[variable] * through + pressure() * normal[variable - 1];
        }
    }
};

__global__ void euler_fluxes(float *fluxes, const float *variables, const int *neighbours,
                             const float *normals, int count) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    Gas<float> here(variables, cell, count);
    float sums[VARIABLES] = {};
    for (int face = 0; face < FACES; face++) {
        int neighbour = neighbours[face * count + cell];
        if (neighbour < 0)
            continue;
        Gas<float> there(variables, neighbour, count);
        float normal[3], damping = 0.5f * (here.fastest_wave() + there.fastest_wave());
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = normals[(face * 3 + axis) * count + cell];
#pragma unroll
        for (int i = 0; i < VARIABLES; i++)
            sums[i] += 0.5f * (here.flux(i, normal) + there.flux(i, normal)) +
                       damping * (here.values[i] - there.values[i]);
    }
    for (int i = 0; i < VARIABLES; i++)
        fluxes[i * count + cell] = sums[i];
}

static void check_lattice() {
    const int width = sized(64, 256, 2048), height = sized(12, 128, 2000), plane = width * height;
    Buffer<float> cells(9 * plane, uniform(0.05f, 0.2f)), next(9 * plane);
    run("lattice_boltzmann", [&] {
        lattice_boltzmann<<<dim3(width / 64, height), 64>>>(next.device, cells.device, width,
                                                            height, 1.25f);
    });
    expect_near("lattice", next, 1e-6, [&](int i) {
        const int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
        auto arriving = [&](int k) {
            return (double)cells[k * plane + (i / width - dy[k] + height) % height * width +
                                 (i - dx[k] + width) % width];
        };
        double density = sum_over(9, arriving);
        double ux = sum_over(9, [&](int k) { return dx[k] * arriving(k); }) / density;
        double uy = sum_over(9, [&](int k) { return dy[k] * arriving(k); }) / density;
        int k = i / plane;
        double along = dx[k] * ux + dy[k] * uy, weight = 4.0 / 9 / pow(4, abs(dx[k]) + abs(dy[k]));
        return 1.25 * weight * density *
                   (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy)) -
               0.25 * arriving(k);
    });
}

static void check_mesh() {
    const int count = sized(512, 1 << 14, 1 << 22);
    Buffer<float> variables(VARIABLES * count, [&](int i) {
        return i < count ? random_float(1, 2) : i < 4 * count ? random_float() : random_float(3, 4);
    });
    Buffer<int> neighbours(FACES * count, [&](int i) {
        return random_below(10) ? (i + random_below(64)) % count : -1;
    });
    Buffer<float> normals(3 * FACES * count, uniform()), fluxes(VARIABLES * count);
    run("euler_fluxes", [&] {
        euler_fluxes<<<count / 128, 128>>>(fluxes.device, variables.device, neighbours.device,
                                           normals.device, count);
    });
    expect_near("fluxes", fluxes, 2e-5, [&](int index) {
        int cell = index % count, i = index / count;
        return sum_over(FACES, [&](int face) {
            if (neighbours[face * count + cell] < 0)
                return 0.0;
            Gas<double> here(variables.host, cell, count),
                there(variables.host, neighbours[face * count + cell], count);
            const float *first = &normals[3 * face * count + cell],
                        normal[3] = {first[0], first[count], first[2 * count]};
            return (here.flux(i, normal) + there.flux(i, normal) +
                    (here.fastest_wave() + there.fastest_wave()) *
                        (here.values[i] - there.values[i])) /
                   2;
        });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_lattice();
    check_mesh();
    return finish();
}
