// Which bytes of global memory a launch has used, and how: a bit for each byte, in pages.
#pragma once

#include "ir_tools/ptxsim/device/memory.h"

enum { PAGE_BYTES = 1024, PAGE_WORDS = PAGE_BYTES / 64 };

typedef enum { USE_WRITE, USE_NONCOHERENT_READ, USE_READ } Use;

typedef struct {
    uint64_t words[PAGE_WORDS];
} PageBits;

// The bits of the word with that index that stand for bytes from `start` to `end`.
static inline uint64_t bits_in_word(unsigned index, unsigned start, unsigned end) {
    uint64_t all = ~(uint64_t)0;
    uint64_t from_start = index == start / 64 ? all << start % 64 : all;
    return index == (end - 1) / 64 ? from_start & all >> (-end % 64) : from_start;
}

static inline void set_bits(PageBits *bits, unsigned start, unsigned end) {
    for (unsigned index = start / 64; index <= (end - 1) / 64; index++)
        bits->words[index] |= bits_in_word(index, start, end);
}

static inline bool share_bits(const PageBits *first, const PageBits *second) {
    uint64_t shared = 0;
    for (unsigned index = 0; index < PAGE_WORDS; index++)
        shared |= first->words[index] & second->words[index];
    return shared;
}

// No launch may both write a byte and read it with ld.global.nc, so those two uses are marked.
typedef struct MarkedPage {
    uint64_t launch; // The bits of an earlier one count as clear.
    PageBits uses[USE_READ];
} MarkedPage;

MarkedPage *marked_page(Region *region, uint64_t page, uint64_t launch);

// Marks bytes of one page, unless that would clash with the other use.
bool mark_use(MarkedPage *page, Use use, unsigned start, unsigned end);
