// Texture fetches. Each gives four 32-bit components, of which the texel keeps what it has room
// for. A texture cannot change while a kernel reads it, so the fetches are not volatile.

#include "targ_info/library/texels.h"

typedef union {
    unsigned bits[4];
    float values[4];
} Components;

static void store_component(int format, void *texel, int index, unsigned bits) {
    if (index >= COMPONENT_COUNT(format))
        return;
    if (COMPONENT_SIZE(format) == 1)
        ((unsigned char *)texel)[index] = bits;
    else if (COMPONENT_SIZE(format) == 2)
        ((unsigned short *)texel)[index] = bits;
    else if (COMPONENT_KIND(format) == FLOAT_TEXEL)
        ((float *)texel)[index] = __uint_as_float(bits);
    else
        ((unsigned *)texel)[index] = bits;
}

static void store_texel(int format, void *texel, const Components *components) {
    store_component(format, texel, 0, components->bits[0]);
    store_component(format, texel, 1, components->bits[1]);
    store_component(format, texel, 2, components->bits[2]);
    store_component(format, texel, 3, components->bits[3]);
}

// The table has a row for floats and one for integers. `residency` is 0 for a dense fetch.
#define FETCH(row, residency, ...)                                                                 \
    do {                                                                                           \
        Components components;                                                                     \
        int is_signed = COMPONENT_KIND(format) == SIGNED_TEXEL;                                    \
        if (COMPONENT_KIND(format) == FLOAT_TEXEL)                                                 \
            __ptx_##row##_f32(components.values, residency, 0, texture, __VA_ARGS__);              \
        else                                                                                       \
            __ptx_##row##_b32(components.bits, residency, is_signed, texture, __VA_ARGS__);        \
        store_texel(format, texel, &components);                                                   \
    } while (0)

#define TEXTURE(name, parameters, row, ...)                                                        \
    void name(int format, void *texel, unsigned long long texture, ALL parameters) {               \
        FETCH(row, 0, __VA_ARGS__);                                                                \
    }
#define SPARSE(name, parameters, row, ...)                                                         \
    void name(int format, void *texel, unsigned long long texture, ALL parameters,                 \
              unsigned char *residency) {                                                          \
        int is_resident;                                                                           \
        FETCH(row##_sparse, &is_resident, __VA_ARGS__);                                            \
        *residency = is_resident;                                                                  \
    }
#define SURFACE(...)
#include "targ_info/include/textures.def"
