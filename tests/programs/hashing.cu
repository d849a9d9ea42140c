// The ChaCha20 block function, a table-driven CRC, and a hash table filled by compare-and-swap.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

struct Key {
    uint32_t words[8];
};

__host__ __device__ inline uint32_t rotate_left(uint32_t value, int bits) {
    return value << bits | value >> (32 - bits);
}

__host__ __device__ inline void quarter_round(uint32_t &a, uint32_t &b, uint32_t &c, uint32_t &d) {
    d = rotate_left(d ^ (a += b), 16);
    b = rotate_left(b ^ (c += d), 12);
    d = rotate_left(d ^ (a += b), 8);
    b = rotate_left(b ^ (c += d), 7);
}

__host__ __device__ inline void chacha_block(uint32_t *block, const Key &key, uint32_t counter) {
    uint32_t state[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    for (int i = 0; i < 8; i++)
        state[4 + i] = key.words[i];
    state[12] = counter;
    memcpy(block, state, sizeof state);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++)
            quarter_round(block[i], block[4 + i], block[8 + i], block[12 + i]);
        for (int i = 0; i < 4; i++)
            quarter_round(block[i], block[4 + (i + 1) % 4], block[8 + (i + 2) % 4],
                          block[12 + (i + 3) % 4]);
    }
    for (int i = 0; i < 16; i++)
        block[i] += state[i];
}

__global__ void chacha_encrypt(uint32_t *text, Key key) {
    uint32_t counter = blockIdx.x * blockDim.x + threadIdx.x, block[16];
    chacha_block(block, key, counter);
    for (int i = 0; i < 16; i++)
        text[counter * 16 + i] ^= block[i];
}

__global__ void crc32(uint32_t *checksums, const unsigned char *data, size_t length) {
    __shared__ uint32_t table[256];
    for (unsigned byte = threadIdx.x; byte < 256; byte += blockDim.x) {
        uint32_t entry = byte;
        for (int bit = 0; bit < 8; bit++)
            entry = entry & 1 ? 0xedb88320 ^ entry >> 1 : entry >> 1;
        table[byte] = entry;
    }
    __syncthreads();
    size_t message = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t sum = ~0u;
    for (const unsigned char *next = data + message * length, *end = next + length; next != end;
         ++next)
        sum = table[(sum ^ *next) & 0xff] ^ sum >> 8;
    checksums[message] = ~sum;
}

typedef unsigned long long Word;

__device__ inline Word scramble(Word key) {
    key = (key ^ key >> 31) * 0x9e3779b97f4a7c15ull;
    return key ^ key >> 29;
}

__global__ void count_keys(Word *slots, unsigned *counts, Word capacity, const Word *keys) {
    Word key = keys[blockIdx.x * blockDim.x + threadIdx.x];
    for (Word slot = scramble(key) % capacity;; slot = (slot + 1) % capacity) {
        Word found = atomicCAS(&slots[slot], 0ull, key);
        if (found == 0 || found == key) {
            atomicAdd(&counts[slot], 1u);
            return;
        }
    }
}

__global__ void look_up_keys(unsigned *results, const Word *slots, const unsigned *counts,
                             Word capacity, const Word *keys) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Word slot = scramble(keys[i]) % capacity;
    while (slots[slot] != keys[i] && slots[slot] != 0)
        slot = slot + 1 == capacity ? 0 : slot + 1;
    results[i] = counts[slot];
}

static void check_streams() {
    const int count = sized(256, 1 << 14, 1 << 21), length = 64;
    const Key key = {{1, 2, 3, 0x80000000, 5, 6, 0xffffffff, 8}};
    Buffer<uint32_t> text(count * 16, [](int) { return random_bits(); }), checksums(count);
    run("crc32", [&] {
        crc32<<<count / 128, 128>>>(checksums.device, (unsigned char *)text.device, length);
    });
    expect_equal("checksums", checksums, [&](int message) {
        uint32_t sum = ~0u;
        for (int bit = 0; bit < 8 * length; bit++)
            sum = sum >> 1 ^ ((sum ^ text[message * 16 + bit / 32] >> bit % 32) & 1) * 0xedb88320;
        return ~sum;
    });

    run("chacha_encrypt", [&] { chacha_encrypt<<<count / 128, 128>>>(text.device, key); });
    expect_equal("text", text, [&](int i) {
        uint32_t block[16];
        chacha_block(block, key, i / 16);
        return text[i] ^ block[i % 16];
    });
}

static void check_table() {
    const int count = sized(2048, 1 << 15, 1 << 23), distinct = count / 2,
              capacity = distinct * 3 / 2 + 1;
    const Word SPREAD = 0x100000001b3;
    Buffer<Word> keys(count, [&](int) { return (1 + random_below(distinct)) * SPREAD; }),
        slots(capacity, filled_with(0));
    Buffer<unsigned> counts(capacity, filled_with(0)), results(count);
    run("count_keys", [&] {
        count_keys<<<count / 256, 256>>>(slots.device, counts.device, capacity, keys.device);
    });
    run("look_up_keys", [&] {
        look_up_keys<<<count / 256, 256>>>(results.device, slots.device, counts.device, capacity,
                                           keys.device);
    });
    for (int i = 0; i < count; i++)
        counts[keys[i] / SPREAD]++;
    expect_equal("counts", results, [&](int i) { return counts[keys[i] / SPREAD]; });
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_streams();
    check_table();
    return finish();
}
