// Loops that look worth a second version, and that other threads take part in. Each guard would
// pass in some lanes and fail in others.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

const int THREADS = 64, TRIPS = 19, ROW = 32;

typedef unsigned Word;

enum Meeting { BARRIER, SHUFFLE, VOTE, ATOMIC };

// Every thread must get here on every trip. Each form returns what the host can work out.
template <Meeting meeting> __device__ Word meet(int k, Word *tally) {
    switch (meeting) {
    case BARRIER: return __syncthreads_count(1) - THREADS;
    case SHUFFLE: return __shfl_xor_sync(~0u, k, 1) - k;
    case VOTE: return ~__activemask();
    default: return atomicAdd(tally, 1) - k;
    }
}

// The cell lies inside the row for some threads, and rows start at every alignment.
__host__ __device__ int cell_of(int t) {
    return t * ROW + t % ROW;
}

__host__ __device__ int row_of(int t) {
    return t * ROW + t % 5;
}

template <Meeting meeting>
__global__ void accumulate(Word *cells, const Word *rows, Word *tallies, int count) {
    int t = threadIdx.x;
    for (int k = 0; k < count; k++)
        cells[cell_of(t)] += rows[row_of(t) + k] + meet<meeting>(k, tallies + t);
}

// The index wraps in some lanes, where it reads nothing. Divisors are of both signs, and 1 and -1.
__host__ __device__ Word term(const Word *rows, int t, Word k) {
    Word index = k - t % 3;
    return (index < TRIPS ? rows[index] : 0) + (int)rows[row_of(t) + k] / (t - 31 | 1);
}

template <Meeting meeting>
__global__ void fold(Word *__restrict__ out, const Word *__restrict__ rows, Word *tallies,
                     Word count) {
    Word hash = 0;
    for (Word k = 0; k < count; k++)
        hash = hash * 3 + term(rows, threadIdx.x, k) + meet<meeting>(k, tallies + threadIdx.x);
    out[threadIdx.x] = hash;
}

// Between the barriers, a neighbour reads the cell.
__global__ void watched(Word *cells, const Word *rows, Word *out, int count) {
    int t = threadIdx.x;
    Word hash = 0;
    for (int k = 0; k < count; k++) {
        cells[t] += rows[k];
        __syncthreads();
        hash = hash * 3 + cells[t ^ 32];
        __syncthreads();
    }
    out[t] = hash;
}

// Likewise, with fences and flags for barriers. Block 0 adds, and block 1 watches.
__global__ void handed_over(Word *cell, const Word *rows, Word *out, volatile int *turn,
                            int count) {
    for (int k = 0; k < count; k++) {
        while (*turn != 2 * k + blockIdx.x) {
        }
        __threadfence();
        if (blockIdx.x == 0)
            *cell += rows[k];
        else
            *out = *out * 3 + *cell;
        __threadfence();
        *turn = 2 * k + blockIdx.x + 1;
    }
}

// An atomic through another pointer changes the cell.
__global__ void atomic_on_cell(Word *cell, const Word *rows, Word *same_cell, int count) {
    for (int k = 0; k < count; k++) {
        *cell = *cell * 3 + rows[k];
        atomicAdd(same_cell, k);
    }
}

// PTX-LABEL: .entry volatile_cell(
// PTX-NOT: {{ld|st}}.global
// PTX-NOT: .v{{[24]}}
// PTX: ret;
extern "C" __global__ void volatile_cell(volatile Word *cell, const volatile Word *rows,
                                         int count) {
    for (int k = 0; k < count; k++)
        *cell = *cell * 3 + rows[k];
}

// No trip touches the cell, which does not exist.
__global__ void never_stored(Word *nowhere, const Word *rows, Word *out, int count) {
    for (int k = 0; k < count; k++)
        if (rows[k] > 1000)
            *nowhere += rows[k];
    for (int k = 0; k < count; k++) {
        if (rows[k] <= 1000)
            break;
        nowhere[1] += rows[k];
    }
    *out = count;
}

template <typename Term> Word hash_of(Term term) {
    Word hash = 0;
    for (int k = 0; k < TRIPS; k++)
        hash = hash * 3 + term(k);
    return hash;
}

template <Meeting meeting> void check_meeting(const char *name) {
    Buffer<Word> rows(THREADS * ROW, below(1000)), out(THREADS);
    Buffer<Word> tallies(THREADS, filled_with(0));
    run(name,
        [&] { fold<meeting><<<1, THREADS>>>(out.device, rows.device, tallies.device, TRIPS); });
    expect_equal(name, out,
                 [&](int t) { return hash_of([&](int k) { return term(rows.host, t, k); }); });

    tallies.upload();
    run(name, [&] {
        accumulate<meeting><<<1, THREADS>>>(rows.device, rows.device, tallies.device, TRIPS);
    });
    for (int t = 0; t < THREADS; t++)
        for (int k = 0; k < TRIPS; k++)
            rows[cell_of(t)] += rows[row_of(t) + k];
    expect_equal(name, rows, [&](int i) { return rows[i]; });
}

void check_cells() {
    Buffer<Word> rows(TRIPS, below(1000)), cells(THREADS, filled_with(0));
    Buffer<Word> out(THREADS), one(1, filled_with(0));
    Buffer<int> turn(1, filled_with(0));
    Word running =
        hash_of([&](int k) { return (Word)sum_over(k + 1, [&](int j) { return rows[j]; }); });
    run("watched", [&] { watched<<<1, THREADS>>>(cells.device, rows.device, out.device, TRIPS); });
    expect_equal("watched", out, filled_with(running));

    cells.upload();
    run("handed_over",
        [&] { handed_over<<<2, 1>>>(cells.device, rows.device, one.device, turn.device, TRIPS); });
    expect_equal("handed_over", one, filled_with(running));

    one.upload();
    run("atomic_on_cell",
        [&] { atomic_on_cell<<<1, 1>>>(one.device, rows.device, one.device, TRIPS); });
    expect_equal("atomic_on_cell", one, filled_with(hash_of([&](int k) { return rows[k] + k; })));

    one.upload();
    run("volatile_cell", [&] { volatile_cell<<<1, 1>>>(one.device, rows.device, TRIPS); });
    expect_equal("volatile_cell", one, filled_with(hash_of([&](int k) { return rows[k]; })));

    run("never_stored", [&] { never_stored<<<1, 1>>>(nullptr, rows.device, one.device, TRIPS); });
    expect_equal("never_stored", one, filled_with(TRIPS));
}

int main() {
    check_meeting<BARRIER>("barrier");
    check_meeting<SHUFFLE>("shuffle");
    check_meeting<VOTE>("vote");
    check_meeting<ATOMIC>("atomic");
    check_cells();
    return finish();
}
