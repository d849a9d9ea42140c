// Loops over two arrays that lie at every small distance from each other. Each thread runs one case
// in a slice of its own, and must leave it as the same function does on the host.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#include <vector>

#define BOTH __host__ __device__

typedef unsigned char Byte;
typedef unsigned Word;
typedef unsigned long long Wide;

template <typename To, typename From>
BOTH void accumulate(To *to, const From *from, int count, int stride) {
    for (int k = 0; k < count; k++)
        *to += from[k * stride] * 3 + 1;
}

template <typename To, typename From>
BOTH void transform(To *to, const From *from, int count, int) {
    for (int k = 0; k < count; k++)
        to[k] = from[k] * 3 + k;
}

BOTH void accumulate_backward(Word *to, const Word *from, int count, int) {
    for (int k = count - 1; k >= 0; k--)
        to[1] = to[1] * 5 + from[k];
}

BOTH void accumulate_two(Word *to, const Word *from, int count, int stride) {
    for (int k = 0; k < count; k++) {
        to[0] += from[k];
        to[stride] ^= from[k + 1] * 3;
    }
}

BOTH void accumulate_nested(Word *to, const Word *from, int count, int stride) {
    for (int row = 0; row < count / 3; row++)
        for (int k = 0; k <= row + 3; k++)
            to[row] += from[row * stride + k] * 3;
}

BOTH void accumulate_odd(Word *to, const Word *from, int count, int stride) {
    for (int k = 0; k < count; k++)
        if (from[k * stride] & 1)
            *to += k + 1;
}

BOTH void accumulate_until(Word *to, const Word *from, int count, int) {
    for (int k = 0; k < count; k++) {
        *to += from[k];
        if (*to % 8 == 0)
            return;
        *to *= 3;
    }
    to[1]++;
}

BOTH void accumulate_gathered(Word *to, const Word *from, int count, int) {
    for (int k = 0; k < count; k++)
        *to += from[from[k] % (count + 1)];
}

BOTH void accumulate_walking(Word *to, const Word *from, int count, int) {
    for (const Word *end = from + count; from != end; from++)
        *to += *from;
}

BOTH void accumulate_inclusive(Word *to, const Word *from, int count, int stride) {
    for (int k = -1; k <= count; k += stride * stride + 1)
        *to += from[k];
}

// The stores may change the bound, and the factor.
BOTH void bound_in_memory(Word *to, const Word *from, int count, int stride) {
    for (int k = 0; k < (int)(from[0] % 4) + count - 2; k++)
        to[k * stride] += from[1] + 1;
}

BOTH void transform_strided(Word *to, const Word *from, int count, int stride) {
    for (int k = 0; k < count; k++)
        to[k * stride] = from[k * stride] * 3 + k;
}

BOTH void transform_pairs(Word *to, const Word *from, int count, int) {
    for (int k = 0; k < count / 2; k++) {
        to[2 * k] = from[2 * k] + 1;
        to[2 * k + 1] = from[2 * k + 1] * 3;
    }
}

BOTH void transform_backward(Word *to, const Word *from, int count, int) {
    for (size_t k = count; k-- > 0;)
        to[k] += from[k] * 3;
}

BOTH void transform_reversing(Word *to, const Word *from, int count, int) {
    for (int k = 0; k < count; k++)
        to[k] = from[count - 1 - k] + 1;
}

BOTH void transform_stencil(Word *to, const Word *from, int count, int stride) {
    for (int k = 0; k < count; k++)
        to[k] = from[k - 1] + 2 * from[k] + 3 * from[k + stride];
}

BOTH void transform_until(Word *to, const Word *from, int count, int) {
    for (int k = 0; k < count && from[k] % 16; k++)
        to[k] = from[k] + 1;
}

BOTH void swap_both(Word *to, Word *from, int count, int stride) {
    for (int k = 0; k < count; k++) {
        Word old = to[k];
        to[k] = from[k * stride] + 1;
        from[k * stride] = old;
    }
}

// With no loop left, these are regions.
template <typename To, typename From, int step>
BOTH void batch(To *to, const From *from, int, int) {
#pragma unroll
    for (int k = 0; k < 8; k++)
        to[k * step] = from[k * step] * 3 + k;
}

BOTH void batch_strided(Word *to, const Word *from, int, int stride) {
#pragma unroll
    for (int k = 0; k < 8; k++)
        to[k] += from[k * stride] * from[0];
}

BOTH void batch_both(Word *to, Word *from, int count, int) {
#pragma unroll
    for (int k = 0; k < 8; k++) {
        Word value = from[k];
        from[k - count] = value * 3;
        to[k] = value + 1;
    }
}

BOTH void batch_bounded(Word *to, const Word *from, int count, int) {
#pragma unroll
    for (int k = 0; k < 8; k++)
        if (k < count)
            to[k] = from[k] + 1;
}

const int SLICE = 1024, THREADS = 32;

struct Case {
    int to, from, count, stride; // The first two are bytes into the slice.
};

enum Space { GLOBAL, SHARED, LOCAL, GENERIC, SHARED_AND_GENERIC };

__device__ void copy_slice(void *to, const void *from) {
#pragma unroll 1
    for (int k = 0; k < SLICE / 16; k++)
        ((uint4 *)to)[k] = ((const uint4 *)from)[k];
}

template <typename Pointer> __device__ Pointer hidden(Pointer pointer) {
    Pointer volatile copy = pointer;
    return copy;
}

// The two pointers are equal, which the compiler cannot know.
template <auto body, Space space, typename To, typename From>
__global__ void run_cases(char *first, char *second, const Case *cases) {
    __shared__ uint4 shared[THREADS][SLICE / 16];
    uint4 local[SLICE / 16];
    int i = blockIdx.x * THREADS + threadIdx.x;
    Case given = cases[i];
    char *slice = first + i * SLICE, *own = (char *)(space == LOCAL ? local : shared[threadIdx.x]);
    char *to = space == GLOBAL ? slice : space == GENERIC ? hidden(own) : own;
    char *from = space == GLOBAL ? second + i * SLICE : space >= GENERIC ? hidden(own) : own;
    __syncwarp(); // No guard could stand before the loads above, so they are kept apart.
    if (space != GLOBAL)
        copy_slice(own, slice);
    body((To *)(to + given.to), (From *)(from + given.from), given.count, given.stride);
    if (space != GLOBAL)
        copy_slice(slice, own);
}

// Every distance at which the arrays could touch, and a few beyond.
std::vector<Case> list_cases(int to_size, int from_size) {
    const int larger = max(to_size, from_size);
    std::vector<Case> cases;
    for (int count : {0, 1, 2, 3, 4, 5, 8, 9, 17})
        for (int stride = -2; stride <= 2; stride++) {
            int reach = ((count + 1) * max(1, abs(stride)) + 2) * larger;
            if (2 * reach > SLICE / 2)
                continue;
            int fixed = SLICE / 2 + random_below(2) * larger;
            for (int distance = -reach; distance <= reach; distance += min(to_size, from_size))
                cases.push_back(to_size < from_size ? Case{fixed + distance, fixed, count, stride}
                                                    : Case{fixed, fixed + distance, count, stride});
        }
    cases.resize(blocks_for(cases.size(), THREADS) * THREADS, cases.back());
    return cases;
}

template <auto body, Space space, typename To, typename From>
void check(const char *name, void (*)(To *, From *, int, int)) {
    std::vector<Case> listed = list_cases(sizeof(To), sizeof(From));
    Buffer<Case> cases(listed.size(), [&](size_t i) { return listed[i]; });
    Buffer<Word> words(cases.count * SLICE / sizeof(Word), [](size_t) { return random_bits(); });
    run(name, [&] {
        run_cases<body, space, To, From><<<cases.count / THREADS, THREADS>>>(
            (char *)words.device, (char *)words.device, cases.device);
    });
    HostArray<char> found(cases.count * SLICE);
    words.copy_to((Word *)found.host);
    for (size_t i = 0; i < cases.count; i++) {
        char *slice = (char *)words.host + i * SLICE;
        auto [to, from, count, stride] = cases[i];
        body((To *)(slice + to), (From *)(slice + from), count, stride);
        if (memcmp(slice, &found[i * SLICE], SLICE)) {
            printf("to %d, from %d, count %d, stride %d\n", to, from, count, stride);
            return expect(name, false);
        }
    }
    expect(name, true);
}

#define CHECK(space, ...) check<__VA_ARGS__, space>(#space " " #__VA_ARGS__, __VA_ARGS__)

int main() {
    CHECK(GLOBAL, accumulate<Word, Word>);
    CHECK(GLOBAL, accumulate<Word, Byte>);
    CHECK(GLOBAL, accumulate<Byte, Word>);
    CHECK(GLOBAL, accumulate<Wide, Word>);
    CHECK(GLOBAL, accumulate_backward);
    CHECK(GLOBAL, accumulate_two);
    CHECK(GLOBAL, accumulate_nested);
    CHECK(GLOBAL, accumulate_odd);
    CHECK(GLOBAL, accumulate_until);
    CHECK(GLOBAL, accumulate_gathered);
    CHECK(GLOBAL, accumulate_walking);
    CHECK(GLOBAL, accumulate_inclusive);
    CHECK(GLOBAL, bound_in_memory);
    CHECK(GLOBAL, transform<Word, Word>);
    CHECK(GLOBAL, transform<Byte, Byte>);
    CHECK(GLOBAL, transform<Word, Byte>);
    CHECK(GLOBAL, transform<Byte, Word>);
    CHECK(GLOBAL, transform_strided);
    CHECK(GLOBAL, transform_pairs);
    CHECK(GLOBAL, transform_backward);
    CHECK(GLOBAL, transform_reversing);
    CHECK(GLOBAL, transform_stencil);
    CHECK(GLOBAL, transform_until);
    CHECK(GLOBAL, swap_both);
    CHECK(GLOBAL, batch<Word, Word, 1>);
    CHECK(GLOBAL, batch<Word, Word, -2>);
    CHECK(GLOBAL, batch<Word, Byte, 1>);
    CHECK(GLOBAL, batch<Byte, Word, 1>);
    CHECK(GLOBAL, batch_strided);
    CHECK(GLOBAL, batch_both);
    CHECK(GLOBAL, batch_bounded);
    CHECK(SHARED, accumulate<Word, Word>);
    CHECK(SHARED, transform<Word, Word>);
    CHECK(SHARED, batch<Word, Word, 1>);
    CHECK(LOCAL, accumulate<Word, Word>);
    CHECK(LOCAL, transform<Word, Word>);
    CHECK(LOCAL, batch<Word, Word, 1>);
    CHECK(GENERIC, accumulate<Word, Word>);
    CHECK(GENERIC, transform<Word, Word>);
    CHECK(GENERIC, batch<Word, Word, 1>);
    CHECK(SHARED_AND_GENERIC, accumulate<Word, Word>);
    CHECK(SHARED_AND_GENERIC, transform<Word, Word>);
    CHECK(SHARED_AND_GENERIC, batch<Word, Word, 1>);
    CHECK(SHARED_AND_GENERIC, batch_both);
    return finish();
}
