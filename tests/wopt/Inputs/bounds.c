// Compares and subtracts local and shared addresses that lie gigabytes beyond their arrays.
#include "show.h"

typedef unsigned long Address;
#ifdef __NVOPENCC__
__shared__
#endif
    static char tile[64];

static int fits(const char *p, long n, const char *end) {
    return (Address)p + n <= (Address)end;
}

static int bounded_length(const char *s, long limit) {
    int n = 0;
    for (Address p = (Address)s, end = p + limit; p < end && *(const char *)p; p++)
        n++;
    return n;
}

static int pointer_length(const char *s, const char *end) {
    const char *p = s;
    while (p < end && *p)
        p++;
    return p - s;
}

__attribute__((noinline)) static int is_before(const char *p, const char *end) {
    return p < end;
}

// No trip reaches memory, so nothing keeps the pointer near.
static int count_strides(const char *p, const char *end) {
    int count = 0;
    for (Address at = (Address)p; at < (Address)end; at += 1 << 22)
        count++;
    return count;
}

#define RELATE(array, n, m)                                                                        \
    do {                                                                                           \
        char *p = array + at % 8;                                                                  \
        Address far = (Address)p + n, back = (Address)p - n, other = (Address)(array + 5) + m;     \
        SHOW(fits(p, n, array + 16)), SHOW(bounded_length(p, n)), SHOW(pointer_length(p, p + n));  \
        SHOW(far > (Address)array), SHOW(back < (Address)array), SHOW(far == (Address)array + 3);  \
        SHOW(far < other), SHOW(far != other), SHOW(back >= other), SHOW(far - other);             \
        SHOW(far - (Address)array), SHOW((Address)array - far),                                    \
            SHOW((back - (Address)array) >> 4);                                                    \
        SHOW((double)(long)(far - (Address)array)), SHOW((far & ~15ul) > (Address)array + 64);     \
        SHOW((at ? far : other) > (Address)array + 64), SHOW(count_strides(p, p + n));             \
    } while (0)

volatile unsigned at = 3, lengths[] = {0, 2, 13, 1 << 30, 0x7fffffff, 0x80000000, 0xfffffffd, ~0u};

int main(void) {
    char text[16] = "abcdefgh";
    for (int index = 0; index < 16; index++)
        tile[index] = text[index];
    for (int index = 0; index < 8; index++) {
        unsigned n = lengths[index], m = lengths[index * 3 % 8];
        RELATE(text, n, m);
        RELATE(tile, n, m);
        RELATE(text, 4l * n, (int)m);
        RELATE(tile, 4l * (int)n, m);
        SHOW(is_before(tile + 9, tile + n));
    }
    return 0;
}
