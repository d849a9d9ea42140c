// Reaches the rewrite rules that no single expression does.
#include <stdio.h>

#define SEPARATE static __attribute__((noinline))

static const short squares[] = {0, -1, 4, -9};
static int first, second;

SEPARATE int twice(int value) {
    return 2 * value;
}

SEPARATE int steps(const int *pointer, long offset) {
    const int *next = pointer + 1, *null = 0, **hidden = &null;
    return next[2] + (next + 1 > pointer) + *(const int *)((const char *)*hidden + offset);
}

SEPARATE int by_row_and_column(const int (*rows)[2], unsigned index) {
    return rows[index / 2][index % 2];
}

SEPARATE int narrow_memory(signed char *byte, int value) {
    int loaded = (int)*byte, before = loaded & 0xff, low = value & 0xfff;
    *byte = low;
    return before;
}

SEPARATE int known_targets(int value) {
    int (*functions[])(int) = {twice, 0};
    int *places[] = {&first, &second};
    for (int index = 0; index < 1; index++)
        value = functions[index](value) + squares[index + 3] + (places[index] == places[1]);
    return value;
}

SEPARATE int half_built(int value) {
    union {
        long whole;
        int halves[2];
        float real;
    } built, unset, copy;
    built.halves[0] = value;
    copy.whole = unset.whole;
    copy.halves[1] = value;
    built.whole += 0;
    copy.real = unset.real;
    return (int)built.whole + (copy.whole >> 32);
}

SEPARATE int choices(int test, int a, int b) {
    int inner = test ? a : b, unset;
    if (a > b)
        unset = a;
    return (test ? inner : 3) + (a > b ? unset : 0) + (a > b ? 1 : test > 2 ? 1 : 0);
}

#ifdef __NVOPENCC__
__global__ void takes_logarithm(double *value) {
    *value *= log(10.0);
}

__global__ void converts_back(unsigned *address) {
    *address = __ptx_generic_to_shared(__ptx_shared_to_generic(*address));
}

__global__ void goes_round(void **pointer) {
    *pointer = __ptx_shared_to_generic(__ptx_generic_to_shared(*pointer));
}
#endif

int main(void) {
    int numbers[] = {1, 2, 3, 4};
    signed char byte = -3;
    int before = narrow_memory(&byte, 0x1f0);
    printf("%d %d %d\n", steps(numbers, (long)&numbers[1]), before, byte);
    printf("%d %d %d %d\n", known_targets(5), half_built(7), choices(1, 4, 2), choices(0, 2, 4));
    printf("%d\n", by_row_and_column((const int(*)[2])numbers, 3));
    return 0;
}
