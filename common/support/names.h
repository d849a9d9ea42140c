// Interned strings: equal names are equal pointers, and live as long as the process.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef const char *Name;

// The text may hold NUL bytes. The name always has one after it.
Name intern_bytes(const char *text, size_t length);
Name intern(const char *text);

typedef struct {
    uint32_t id, length;
} NameHeader;

// Ids are dense, from 1, in order of first use: they index side tables and key maps.
static inline uint32_t name_id(Name name) {
    return ((const NameHeader *)(const void *)name)[-1].id;
}

static inline uint32_t name_length(Name name) {
    return ((const NameHeader *)(const void *)name)[-1].length;
}
