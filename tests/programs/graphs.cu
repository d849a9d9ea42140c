// Breadth-first search by frontiers, and all shortest paths by Floyd and Warshall.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

struct Node {
    int first_edge, edge_count;
};

__global__ void expand_frontier(const Node *nodes, const int *edges, bool *frontier, bool *reached,
                                const bool *visited, int *distances, int count) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= count || !frontier[node])
        return;
    frontier[node] = false;
    for (int i = nodes[node].first_edge; i < nodes[node].first_edge + nodes[node].edge_count; i++) {
        int neighbour = edges[i];
        if (!visited[neighbour]) {
            distances[neighbour] = distances[node] + 1;
            reached[neighbour] = true;
        }
    }
}

__global__ void advance_frontier(bool *frontier, bool *reached, bool *visited, int count) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node < count && reached[node]) {
        frontier[node] = visited[node] = true;
        reached[node] = false;
    }
}

__global__ void shorten_paths(unsigned *lengths, unsigned n, unsigned via) {
    unsigned to = blockIdx.x * blockDim.x + threadIdx.x,
             from = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned detour = lengths[from * n + via] + lengths[via * n + to];
    if (detour < lengths[from * n + to])
        lengths[from * n + to] = detour;
}

static void check_search() {
    const int count = sized(1500, 1 << 15, 1 << 22), blocks = blocks_for(count, 256);
    int edge_count = 0;
    Buffer<Node> nodes(count, [&](int) {
        Node node = {edge_count, 2 + random_below(8)};
        edge_count += node.edge_count;
        return node;
    });
    Buffer<int> edges(edge_count, below(count)),
        distances(count, [](int node) { return node ? -1 : 0; });
    auto is_root = [](int node) { return node == 0; };
    Buffer<bool> frontier(count, is_root), visited(count, is_root),
        reached(count, filled_with(false));

    HostArray<int> queue(count);
    for (int head = 0, tail = 1; head < tail; head++)
        for (int node = queue[head], i = 0; i < nodes[node].edge_count; i++) {
            int neighbour = edges[nodes[node].first_edge + i];
            if (distances[neighbour] < 0) {
                distances[neighbour] = distances[node] + 1;
                queue[tail++] = neighbour;
            }
        }
    int depth = 0;
    for (int node = 0; node < count; node++)
        depth = max(depth, distances[node]);

    run("expand_frontier", [&] {
        for (int level = 0; level < depth; level++) {
            expand_frontier<<<blocks, 256>>>(nodes.device, edges.device, frontier.device,
                                             reached.device, visited.device, distances.device,
                                             count);
            advance_frontier<<<blocks, 256>>>(frontier.device, reached.device, visited.device,
                                              count);
        }
    });
    expect_equal("distances", distances, [&](int node) { return distances[node]; });
}

static void check_paths() {
    const int n = sized(32, 128, 2048), steps = 32;
    Buffer<unsigned> lengths(n * n, below(1000));
    run("shorten_paths", [&] {
        for (int via = 0; via < steps; via++)
            shorten_paths<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(lengths.device, n, via);
    });
    for (int via = 0; via < steps; via++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++)
                lengths[from * n + to] =
                    min(lengths[from * n + to], lengths[from * n + via] + lengths[via * n + to]);
    expect_equal("lengths", lengths, [&](int i) { return lengths[i]; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_search();
    check_paths();
    return finish();
}
