// Sequence alignment along anti-diagonals, and the cheapest path down a grid.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int LENGTH = 32, GAP = 2, THREADS = 128, STEPS = 8;

__host__ __device__ inline int largest(int a, int b, int c) {
    int larger = a > b ? a : b;
    return larger > c ? larger : c;
}

// Needleman and Wunsch's score for one pair of sequences in each block.
__global__ void align_sequences(short *scores, const char *firsts, const char *seconds) {
    __shared__ short table[LENGTH + 1][LENGTH + 2];
    const int row = threadIdx.x + 1;
    const char letter = firsts[blockIdx.x * LENGTH + threadIdx.x],
               *second = seconds + blockIdx.x * LENGTH;
    table[0][0] = 0;
    table[row][0] = table[0][row] = -GAP * row;
    for (int diagonal = 2; diagonal <= 2 * LENGTH; diagonal++) {
        __syncthreads();
        int column = diagonal - row;
        if (column >= 1 && column <= LENGTH)
            table[row][column] =
                largest(table[row - 1][column - 1] + (letter == second[column - 1] ? 3 : -1),
                        table[row - 1][column] - GAP, table[row][column - 1] - GAP);
    }
    if (row == LENGTH)
        scores[blockIdx.x] = table[LENGTH][LENGTH];
}

// Blocks overlap by a halo that is one column wider for each step.
__global__ void cheapest_paths(int *result, const int *costs, int columns, int steps) {
    __shared__ int previous[THREADS];
    const int thread = threadIdx.x, column = blockIdx.x * (THREADS - 2 * steps) - steps + thread;
    const bool is_inside = column >= 0 && column < columns;
    const int left = column > 0 ? thread - 1 : thread,
              right = column < columns - 1 ? thread + 1 : thread;
    int best = is_inside ? costs[column] : 0;
    bool is_valid = false;
    for (int step = 1; step <= steps; step++) {
        previous[thread] = best;
        __syncthreads();
        is_valid = is_inside && thread >= step && thread < THREADS - step;
        if (is_valid)
            best = min(min(previous[left], previous[thread]), previous[right]) +
                   costs[step * columns + column];
        __syncthreads();
    }
    if (is_valid)
        result[column] = best;
}

static int align_on_host(const char *first, const char *second) {
    int table[LENGTH + 1][LENGTH + 1];
    for (int i = 0; i <= LENGTH; i++)
        for (int j = 0; j <= LENGTH; j++)
            table[i][j] =
                !i || !j ? -GAP * (i + j)
                         : largest(table[i - 1][j - 1] + (first[i - 1] == second[j - 1] ? 3 : -1),
                                   table[i - 1][j] - GAP, table[i][j - 1] - GAP);
    return table[LENGTH][LENGTH];
}

static int cheapest_on_host(const int *costs, int columns, int step, int column) {
    int best = step ? INT32_MAX : 0;
    for (int from = max(column - 1, 0); step && from <= min(column + 1, columns - 1); from++)
        best = min(best, cheapest_on_host(costs, columns, step - 1, from));
    return best + costs[step * columns + column];
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int pairs = sized(8, 256, 1 << 18), columns = sized(700, 1 << 14, 1 << 22);
    auto letter = [](int) { return "ACGT"[random_below(4)]; };
    Buffer<char> firsts(pairs * LENGTH, letter), seconds(pairs * LENGTH, letter);
    Buffer<short> scores(pairs);
    run("align_sequences",
        [&] { align_sequences<<<pairs, LENGTH>>>(scores.device, firsts.device, seconds.device); });
    expect_equal("scores", scores, [&](int pair) {
        return align_on_host(&firsts[pair * LENGTH], &seconds[pair * LENGTH]);
    });

    Buffer<int> costs((STEPS + 1) * columns, below(10)), result(columns);
    run("cheapest_paths", [&] {
        cheapest_paths<<<blocks_for(columns, THREADS - 2 * STEPS), THREADS>>>(
            result.device, costs.device, columns, STEPS);
    });
    expect_equal("paths", result,
                 [&](int column) { return cheapest_on_host(costs.host, columns, STEPS, column); });
    return finish();
}
