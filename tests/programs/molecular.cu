// Lennard-Jones forces over neighbour lists, and a Coulomb potential on a grid.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

template <typename Real, typename Vector>
__global__ void lennard_jones(Vector *__restrict__ forces, const Vector *__restrict__ positions,
                              const int *__restrict__ neighbours, int count, int neighbour_count,
                              Real cutoff_squared, Real repulsion, Real attraction) {
    int atom = blockIdx.x * blockDim.x + threadIdx.x;
    Vector here = positions[atom], force = {0, 0, 0};
    for (int k = 0; k < neighbour_count; k++) {
        Vector there = positions[neighbours[k * count + atom]];
        Real dx = here.x - there.x, dy = here.y - there.y, dz = here.z - there.z;
        Real square = dx * dx + dy * dy + dz * dz;
        if (square < cutoff_squared) {
            Real inverse = 1 / square, sixth = inverse * inverse * inverse;
            Real strength = inverse * sixth * (repulsion * sixth - attraction);
            force.x += dx * strength;
            force.y += dy * strength;
            force.z += dz * strength;
        }
    }
    forces[atom] = force;
}

const int MAX_CHARGES = 2000, POINTS_PER_THREAD = 4;

__constant__ float4 charges[MAX_CHARGES];

__global__ void coulomb_potential(float *potential, int charge_count, float spacing) {
    unsigned x = blockIdx.x * blockDim.x * POINTS_PER_THREAD + threadIdx.x,
             y = blockIdx.y * blockDim.y + threadIdx.y;
    float sums[POINTS_PER_THREAD] = {};
    for (int k = 0; k < charge_count; k++) {
        float dy = y * spacing - charges[k].y, across = dy * dy + charges[k].z * charges[k].z;
        for (int i = 0; i < POINTS_PER_THREAD; i++) {
            float dx = (x + i * blockDim.x) * spacing - charges[k].x;
            sums[i] += charges[k].w * rsqrtf(dx * dx + across);
        }
    }
    for (int i = 0; i < POINTS_PER_THREAD; i++)
        potential[y * gridDim.x * blockDim.x * POINTS_PER_THREAD + x + i * blockDim.x] = sums[i];
}

static void check_forces() {
    const int count = sized(256, 1 << 13, 1 << 19), neighbour_count = sized(24, 64, 64);
    Buffer<double> positions(3 * count, uniform(0, 6)), forces(3 * count);
    Buffer<int> neighbours(count * neighbour_count,
                           [&](int i) { return (i + 1 + random_below(count - 1)) % count; });
    run("lennard_jones", [&] {
        lennard_jones<<<count / 128, 128>>>((double3 *)forces.device,
                                            (const double3 *)positions.device, neighbours.device,
                                            count, neighbour_count, 16.0, 1.5, 2.0);
    });
    expect_near("forces", forces, 1e-9, [&](int i) {
        return sum_over(neighbour_count, [&](int k) {
            const double *here = &positions[i / 3 * 3],
                         *there = &positions[3 * neighbours[k * count + i / 3]];
            double square = sum_over(3, [&](int axis) { return pow(here[axis] - there[axis], 2); });
            return square < 16 ? (here[i % 3] - there[i % 3]) *
                                     (1.5 * pow(square, -7) - 2 * pow(square, -4))
                               : 0;
        });
    });
}

static void check_potential() {
    const int side = sized(64, 256, 2048), rows = sized(8, 256, 2048),
              charge_count = sized(50, 100, MAX_CHARGES);
    static float4 atoms[MAX_CHARGES];
    for (float4 &atom : atoms)
        atom = {random_float(0, 8), random_float(0, 8), random_float(1, 8), random_float()};
    CUDA_CHECK(cudaMemcpyToSymbol(charges, atoms, sizeof atoms));
    Buffer<float> potential(side * rows);
    run("coulomb_potential", [&] {
        coulomb_potential<<<dim3(side / 16 / POINTS_PER_THREAD, rows / 8), dim3(16, 8)>>>(
            potential.device, charge_count, 0.125f);
    });
    expect_near("potential", potential, 1e-4, [&](int i) {
        return sum_over(charge_count, [&](int k) {
            return atoms[k].w /
                   hypot(hypot(i % side / 8.0 - atoms[k].x, i / side / 8.0 - atoms[k].y),
                         (double)atoms[k].z);
        });
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_forces();
    check_potential();
    return finish();
}
