// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items.
#pragma once

#include "common/support/arena.h"

#include <stdint.h>

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

// Returns zero-padded storage for at least `wanted` items, the first `count` of them copied.
void *vector_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                  uint64_t wanted, size_t item_size);

#define RESERVE(arena, vector, wanted)                                                             \
    ((uint64_t)(wanted) > (vector).capacity                                                        \
         ? (void)((vector).items =                                                                 \
                      vector_grow(arena, (vector).items, (vector).count, &(vector).capacity,       \
                                  wanted, sizeof(*(vector).items)))                                \
         : (void)0)

// The item is computed first, so computing it may push to the same vector.
#define PUSH(arena, vector, ...)                                                                   \
    do {                                                                                           \
        __typeof__(*(vector).items) pushed_item = (__VA_ARGS__);                                   \
        RESERVE(arena, vector, (uint64_t)(vector).count + 1);                                      \
        (vector).items[(vector).count++] = pushed_item;                                            \
    } while (0)

#define POP(vector) ((vector).items[--(vector).count])
#define LAST(vector) ((vector).items[(vector).count - 1])

// `item` points to each element in turn. The vector must not grow meanwhile.
#define FOR_EACH(item, vector)                                                                     \
    for (__typeof__(&*(vector).items) item = (vector).items;                                       \
         item && item < (vector).items + (vector).count; item++)

#define FOR_EACH_BACKWARD(item, vector)                                                            \
    for (__typeof__(&*(vector).items) item = (vector).count ? &LAST(vector) : NULL; item;          \
         item = item == (vector).items ? NULL : item - 1)
