// The functions of <string.h>.

// Below this size a copy or fill is a plain loop over bytes, which the optimizer can unroll and
// keep in registers if it learns the size.
enum { WORTH_WORDS = 64 };

void __nvopencc_copy_byte(void *to, const void *from);
#define COPY_BYTE(index) __nvopencc_copy_byte((char *)to + (index), (const char *)from + (index))

#define COPY_BY(T)                                                                                 \
    if (((size_t)to | (size_t)from) % sizeof(T) == 0)                                              \
        for (; size - done >= sizeof(T); done += sizeof(T))                                        \
    *(T *)((char *)to + done) = *(const T *)((const char *)from + done)

void *memcpy(void *to, const void *from, size_t size) {
    size_t done = 0;
    if (size >= WORTH_WORDS) {
        COPY_BY(uint4);
        COPY_BY(unsigned);
    }
    for (; done < size; done++)
        COPY_BYTE(done);
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((size_t)to - (size_t)from >= size)
        for (size_t done = 0; done < size; done++)
            COPY_BYTE(done);
    else
        while (size--)
            COPY_BYTE(size);
    return to;
}

void *memset(void *to, int byte, size_t size) {
    size_t done = 0;
    if (size >= WORTH_WORDS && (size_t)to % sizeof(unsigned) == 0)
        for (; size - done >= sizeof(unsigned); done += sizeof(unsigned))
            *(unsigned *)((char *)to + done) = (unsigned char)byte * 0x01010101u;
    for (char low = byte; done < size; done++)
        __nvopencc_copy_byte((char *)to + done, &low);
    return to;
}

int memcmp(const void *a, const void *b, size_t size) {
    const unsigned char *left = a, *right = b;
    for (size_t index = 0; index < size; index++)
        if (left[index] != right[index])
            return left[index] - right[index];
    return 0;
}

void *memchr(const void *bytes, int byte, size_t size) {
    for (const char *next = bytes; size--; next++)
        if (*next == (char)byte)
            return (void *)next;
    return 0;
}

size_t strnlen(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t limit) {
    for (size_t index = 0; index < limit; index++)
        if (a[index] != b[index] || !a[index])
            return (unsigned char)a[index] - (unsigned char)b[index];
    return 0;
}

int strcmp(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}

char *strcpy(char *to, const char *from) {
    size_t index = 0;
    do
        to[index] = from[index];
    while (from[index++]);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    for (size_t index = 0; index < size; index++)
        to[index] = *from ? *from++ : 0;
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    char *end = to + strlen(to);
    while (limit-- && *from)
        *end++ = *from++;
    *end = 0;
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

char *strchr(const char *text, int character) {
    for (; *text != (char)character; text++)
        if (!*text)
            return 0;
    return (char *)text;
}

char *strrchr(const char *text, int character) {
    const char *last = 0;
    do
        last = *text == (char)character ? text : last;
    while (*text++);
    return (char *)last;
}

char *strstr(const char *text, const char *part) {
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return 0;
    return (char *)text;
}
