// Memory that is allocated piece by piece and released all at once.
#pragma once

#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct Arena {
    ArenaChunk *chunks;
    char *next, *end;
    size_t reserved; // Bytes taken from the system, for memory statistics.
} Arena;

// Returns zeroed memory, aligned for any type of up to 8 bytes.
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Frees everything. The arena can be used again.
void arena_release(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count)                                                              \
    ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
