// RUN: %S/Inputs/run %s %t | FileCheck %s
// The functions of <string.h> and <stdio.h>, at every alignment and around the size where copies
// change to words.

#include "Inputs/check.h"

enum { ROOM = 160 };
static __align__(16) unsigned char from[ROOM], to[ROOM];

static void reset(void) {
    for (int index = 0; index < ROOM; index++) {
        from[index] = index;
        to[index] = ~index;
    }
}

static void check_block(int target, int source, int size) {
#define EXPECT(array, inside, outside)                                                             \
    for (int index = 0; index < ROOM; index++)                                                     \
        CHECK(array[index] ==                                                                      \
              (unsigned char)(index >= target && index < target + size ? inside : outside));       \
    reset()
    CHECK(memcpy(to + target, from + source, size) == to + target);
    EXPECT(to, index - target + source, ~index);
    CHECK(memmove(from + target, from + source, size) == from + target);
    EXPECT(from, index - target + source, index);
    CHECK(memset(to + target, 0x1a5, size) == to + target);
    EXPECT(to, 0xa5, ~index);
}

static void check_strings(const char *text) {
    char copy[16] = "xxxxxxxxxxxxxxx";
    CHECK(strlen(text) == 6 && strnlen(text, 4) == 4 && strnlen(text, 9) == 6);
    CHECK(strcmp(text, "banana") == 0 && strcmp(text, "bananas") < 0 && strcmp("\xff", text) > 0);
    CHECK(strncmp(text, "band", 3) == 0 && strncmp(text, "band", 4) < 0);
    CHECK(memcmp(text, "ban\xff", 3) == 0 && memcmp(text, "ban\xff", 4) < 0);
    CHECK(strchr(text, 'n') == text + 2 && strrchr(text, 'n') == text + 4);
    CHECK(strchr(text, 0) == text + 6 && !strchr(text, 'z') && !strrchr(text, 'z'));
    CHECK(memchr(text, 'n', 3) == text + 2 && !memchr(text, 'n', 2));
    CHECK(strstr(text, "nan") == text + 2 && strstr(text, "") == text && !strstr(text, "nab"));
    CHECK(memcmp(strncpy(copy, text, 8), "banana\0\0x", 9) == 0);
    CHECK(strcmp(strncat(strcat(strcpy(copy, "a "), text), "split", 1), "a bananas") == 0);
}

int main(void) {
    static const int sizes[] = {0, 1, 63, 64, 83, 127}, offsets[] = {0, 1, 4, 16};
    reset();
    for (int size = 0; size < 6; size++)
        for (int pair = 0; pair < 16; pair++)
            check_block(offsets[pair / 4], offsets[pair % 4], sizes[size]);
    check_strings(OPAQUE(&*"banana"));

    int *zeros = calloc(OPAQUE(40), sizeof(int));
    CHECK(zeros[0] == 0 && zeros[39] == 0 && !calloc(~(size_t)0 / 2, 4));
    free(zeros);

    // CHECK: c 7 2.5 -3 text
    // CHECK-NEXT: line
    // CHECK-NEXT: !
    printf("%c %d %.1f %lld %s\n", 'c', (short)7, 2.5f, -3ll, "text");
    puts("line");
    putchar('!');
    putchar('\n');
    return 0;
}
