// One round of k-means, and the nearest neighbours of each point by insertion.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <float.h>

const int NEIGHBOURS = 4;

// Coordinates are stored by dimension, so that neighbouring threads read neighbouring words.
__global__ void assign_clusters(int *membership, const float *points, const float *centres,
                                int count, int clusters, int dimensions) {
    int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= count)
        return;
    int nearest = -1;
    float least = FLT_MAX;
    for (int cluster = 0; cluster < clusters; cluster++) {
        float distance = 0;
        for (int axis = 0; axis < dimensions; axis++) {
            float apart = points[axis * count + point] - centres[cluster * dimensions + axis];
            distance += apart * apart;
        }
        if (distance < least) {
            least = distance;
            nearest = cluster;
        }
    }
    membership[point] = nearest;
}

__global__ void sum_clusters(float *sums, const float *points, const int *membership, int count,
                             int clusters, int dimensions) {
    extern __shared__ float partial[];
    for (int i = threadIdx.x; i < clusters * dimensions; i += blockDim.x)
        partial[i] = 0;
    __syncthreads();
    for (int point = blockIdx.x * blockDim.x + threadIdx.x; point < count;
         point += blockDim.x * gridDim.x)
        for (int axis = 0; axis < dimensions; axis++)
            atomicAdd(&partial[membership[point] * dimensions + axis],
                      points[axis * count + point]);
    __syncthreads();
    for (int i = threadIdx.x; i < clusters * dimensions; i += blockDim.x)
        atomicAdd(&sums[i], partial[i]);
}

__global__ void nearest_neighbours(float *distances, const float2 *queries, const float2 *sites,
                                   int site_count) {
    int query = blockIdx.x * blockDim.x + threadIdx.x;
    float best[NEIGHBOURS];
    for (float &distance : best)
        distance = FLT_MAX;
    for (int site = 0; site < site_count; site++) {
        float dx = queries[query].x - sites[site].x, dy = queries[query].y - sites[site].y;
        float distance = dx * dx + dy * dy;
        for (int rank = 0; rank < NEIGHBOURS; rank++)
            if (distance < best[rank]) {
                float displaced = best[rank];
                best[rank] = distance;
                distance = displaced;
            }
    }
    for (int rank = 0; rank < NEIGHBOURS; rank++)
        distances[query * NEIGHBOURS + rank] = sqrtf(best[rank]);
}

// Coordinates are small whole numbers, so that every sum is exact and no tie is in doubt.
static void check_means() {
    const int count = sized(500, 1 << 14, 1 << 21), clusters = 6, dimensions = 20;
    Buffer<float> points(count * dimensions, below(8)), centres(clusters * dimensions, below(8)),
        sums(clusters * dimensions, filled_with(0));
    Buffer<int> membership(count);
    run("assign_clusters", [&] {
        assign_clusters<<<blocks_for(count, 128), 128>>>(
            membership.device, points.device, centres.device, count, clusters, dimensions);
    });
    expect_equal("membership", membership, [&](int point) {
        auto distance = [&](int cluster) {
            return sum_over(dimensions, [&](int axis) {
                return pow(points[axis * count + point] - centres[cluster * dimensions + axis], 2);
            });
        };
        int nearest = 0;
        for (int cluster = 1; cluster < clusters; cluster++)
            nearest = distance(cluster) < distance(nearest) ? cluster : nearest;
        return nearest;
    });

    membership.download();
    run("sum_clusters", [&] {
        sum_clusters<<<sized(2, 16, 1056), 128, sums.memory.bytes>>>(
            sums.device, points.device, membership.device, count, clusters, dimensions);
    });
    expect_equal("sums", sums, [&](int i) {
        return sum_over(count, [&](int point) {
            return membership[point] == i / dimensions ? points[i % dimensions * count + point] : 0;
        });
    });
}

static void check_neighbours() {
    const int count = sized(128, 1 << 14, 1 << 20), site_count = sized(60, 60, 500);
    Buffer<float> queries(2 * count, uniform()), sites(2 * site_count, uniform()),
        distances(count * NEIGHBOURS);
    run("nearest_neighbours", [&] {
        nearest_neighbours<<<count / 128, 128>>>(distances.device, (float2 *)queries.device,
                                                 (float2 *)sites.device, site_count);
    });
    expect_near("distances", distances, 1e-6, [&](int i) {
        const float *query = &queries[i / NEIGHBOURS * 2];
        double found = -1;
        for (int rank = 0; rank <= i % NEIGHBOURS; rank++) {
            double next = INFINITY;
            for (int site = 0; site < site_count; site++) {
                double distance = hypot((double)query[0] - sites[2 * site],
                                        (double)query[1] - sites[2 * site + 1]);
                next = distance > found ? fmin(next, distance) : next;
            }
            found = next;
        }
        return found;
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_means();
    check_neighbours();
    return finish();
}
