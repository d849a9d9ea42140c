// For programs that ptxsim runs: a failed CHECK prints its place and stops the program.
#pragma once

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))

// Seeded, and often at the edges of a byte, a half or a word.
static inline unsigned random_word(void) {
    static unsigned long long state = 1;
    static const unsigned char edges[] = {0, 1, 0x7f, 0x80, 0xff, 0xff, 0, 0xfe};
    unsigned word = 0;
    for (int byte = 0; byte < 4; byte++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        word = word << 8 | (state >> 63 ? edges[state >> 60 & 7] : state >> 40 & 0xff);
    }
    return word;
}

// Hides a constant from the optimizer.
#define OPAQUE(value) (*(volatile __typeof__(value) *)&(__typeof__(value)){value})
