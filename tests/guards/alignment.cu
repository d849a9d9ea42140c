// Loops over neighbouring elements, from every offset and of every short length. Each array ends
// where its allocation does, so a wide access that runs past it is a fault.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

#define BOTH __host__ __device__

typedef unsigned char Byte;
typedef unsigned Word;
typedef unsigned long long Wide;

template <typename To, typename From>
BOTH void transform(To *__restrict__ to, const From *__restrict__ from, int count) {
    for (int k = 0; k < count; k++)
        to[k] = from[k] * 3 + k;
}

template <typename T> BOTH void fold(T *to, const T *from, int count) {
    T hash = 0;
    for (int k = 0; k < count; k++)
        hash = hash * 3 + from[k] * to[k];
    if (count)
        *to = hash;
}

BOTH void fill(Word *to, const Word *, int count) {
    for (size_t k = 0; k < (size_t)count; k++)
        to[k] = k;
}

BOTH void backward(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    for (int k = count - 1; k >= 0; k--)
        to[k] += from[k];
}

BOTH void shifted(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    for (int k = 1; k < count - 1; k++)
        to[k] = from[k - 1] + 3 * from[k + 1];
}

// A trip moves by 12 bytes, so only every fourth is aligned.
BOTH void triples(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    for (int k = 0; k + 3 < count; k += 3)
        to[k] = from[k] + 2 * from[k + 1] + 3 * from[k + 2] + 4 * from[k + 3];
}

// The words between must keep their values.
BOTH void sparse(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    for (int k = 0; k < count; k++)
        if (from[k] & 1)
            to[k] = k;
}

// The array's last word stops the loop long before its bound.
BOTH void until_last(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    if (!count)
        return;
    Word last = from[count - 1];
    for (int k = 0; k < 1000; k++) {
        to[k] = from[k] + 1;
        if (from[k] == last)
            break;
    }
}

// Only some of the rows are aligned.
BOTH void rows(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    int width = count / 3;
    for (int row = 0; row < 3 && width; row++) {
        Word sum = 0;
        for (int k = 0; k < width; k++)
            sum = sum * 3 + from[row * width + k];
        to[row] = sum;
    }
}

BOTH void region(Word *__restrict__ to, const Word *__restrict__ from, int count) {
    if (count < 9)
        return;
#pragma unroll
    for (int k = 0; k < 9; k++)
        to[count - 9 + k] = from[count - 9 + k] ^ k;
}

template <typename T> BOTH void copy(T *to, const T *from, int count) {
    memcpy(to, from, count * sizeof(T));
}

template <typename T> BOTH void clear(T *to, const T *, int count) {
    memset(to, 0x5a, count * sizeof(T));
}

BOTH void copy_uneven(Word *to, const Word *from, int count) {
    if (count)
        memcpy((Byte *)to + 1, (const Byte *)from + count % 3, count * 4 - 3);
}

template <auto body, typename To, typename From>
__global__ void run_once(To *to, const From *from, int count) {
    body(to, from, count);
}

template <auto body, typename To, typename From>
bool is_right(const char *name, int to_offset, int from_offset, int count) {
    auto random = [](size_t) { return (Wide)random_bits() * random_bits() >> 8; };
    Buffer<To> to(to_offset + count, random);
    Buffer<From> from(from_offset + count, random);
    run(name,
        [&] { run_once<body><<<1, 1>>>(to.device + to_offset, from.device + from_offset, count); });
    HostArray<To> found(to.count);
    to.copy_to(found.host);
    body(to.host + to_offset, from.host + from_offset, count);
    return !memcmp(to.host, found.host, to.count * sizeof(To));
}

template <auto body, typename To, typename From>
void check(const char *name, void (*)(To *, const From *, int)) {
    for (int count : {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 51, 64, 67})
        for (int to_offset : {1, 2, 3, 4, 8, 16})
            for (int from_offset : {1, 2, 3, 4, 8, 16})
                if (!is_right<body, To, From>(name, to_offset, from_offset, count)) {
                    printf("to %d, from %d, count %d\n", to_offset, from_offset, count);
                    return expect(name, false);
                }
    expect(name, true);
}

#define CHECK(...) check<__VA_ARGS__>(#__VA_ARGS__, __VA_ARGS__)

int main() {
    CHECK(transform<Word, Word>);
    CHECK(transform<Byte, Byte>);
    CHECK(transform<Word, short>);
    CHECK(transform<Byte, Wide>);
    CHECK(fold<Word>);
    CHECK(fold<Byte>);
    CHECK(fold<Wide>);
    CHECK(fill);
    CHECK(backward);
    CHECK(shifted);
    CHECK(triples);
    CHECK(sparse);
    CHECK(until_last);
    CHECK(rows);
    CHECK(region);
    CHECK(copy<Word>);
    CHECK(copy<short>);
    CHECK(clear<Word>);
    CHECK(clear<Byte>);
    CHECK(copy_uneven);
    return finish();
}
