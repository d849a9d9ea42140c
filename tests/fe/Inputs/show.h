// Prints a value beside its source, for tests that compare a program's output with gcc's.
#pragma once

int printf(const char *format, ...);

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define SHOW_REAL(...) printf("%s = %a\n", #__VA_ARGS__, (double)(__VA_ARGS__))
#define SHOW_BYTES(object) show_bytes(#object, &(object), sizeof(object))

static void show_bytes(const char *name, const void *object, unsigned long size) {
    printf("%s =", name);
    for (unsigned long index = 0; index < size; index++)
        printf(" %02x", ((const unsigned char *)object)[index]);
    printf("\n");
}
