// LLVM's cmpxchg, and the shuffle and vote of NVVM, whose mode is an operand.

// PTX swaps no single byte, so the word around it is swapped until its other bytes hold still.
static _Bool compare_exchange_byte(unsigned char *address, unsigned char *expected,
                                   unsigned char value, int order, int failure_order, int scope) {
    unsigned shift = 8 * ((size_t)address % 4), mask = 0xffu << shift;
    unsigned *word = (unsigned *)(address - shift / 8);
    unsigned old = __nv_atomic_load_4(word, 0, scope);
    for (;;) {
        unsigned others = old & ~mask;
        old = others | (unsigned)*expected << shift;
        if (__nv_atomic_compare_exchange_4(word, &old, others | (unsigned)value << shift, 0, order,
                                           failure_order, scope))
            return 1;
        if ((old & mask) >> shift != *expected) {
            *expected = old >> shift;
            return 0;
        }
    }
}

_Bool __llvm_compare_exchange(size_t size, void *address, void *expected, const void *value,
                              int order, int failure_order, int scope) {
    if (size == 1)
        return compare_exchange_byte(address, expected, *(const unsigned char *)value, order,
                                     failure_order, scope);
    return __nv_atomic_compare_exchange(size, address, expected, value, 0, order, failure_order,
                                        scope);
}

typedef struct {
    unsigned value;
    _Bool holds;
} ValueAndTruth;

#define SHUFFLE(mode)                                                                              \
    asm volatile("shfl.sync." mode ".b32 %0|%1, %2, %3, %4, %5;"                                   \
                 : "=r"(value), "=b"(is_in_range)                                                  \
                 : "r"(own), "r"(lane), "r"(control), "r"(mask))

ValueAndTruth __llvm_shuffle(unsigned mask, int mode, unsigned own, unsigned lane,
                             unsigned control) {
    unsigned value, is_in_range;
    if (mode == 0)
        SHUFFLE("idx");
    else if (mode == 1)
        SHUFFLE("up");
    else if (mode == 2)
        SHUFFLE("down");
    else
        SHUFFLE("bfly");
    return (ValueAndTruth){value, is_in_range};
}

ValueAndTruth __llvm_vote(unsigned mask, int mode, _Bool test) {
    if (mode == 0)
        return (ValueAndTruth){0, __nvvm_vote_all_sync(mask, test)};
    if (mode == 1)
        return (ValueAndTruth){0, __nvvm_vote_any_sync(mask, test)};
    if (mode == 2)
        return (ValueAndTruth){0, __nvvm_vote_uni_sync(mask, test)};
    return (ValueAndTruth){__nvvm_vote_ballot_sync(mask, test), 0};
}
