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

#define DENSE_RESULT ""
#define DENSE_OUTPUT
#define SPARSE_RESULT "|%4"
#define SPARSE_OUTPUT , "=b"(is_resident)

// clang-format off
#define FETCH_AS(type, constraint, out, KIND, instruction, coordinates, operands, ...)             \
    asm(instruction ".v4." type "." coordinates " {%0, %1, %2, %3}" KIND##_RESULT ", " operands ";" \
        : constraint(out[0]), constraint(out[1]), constraint(out[2]), constraint(out[3])           \
          KIND##_OUTPUT                                                                            \
        : [t] "l"(texture), __VA_ARGS__)
// clang-format on

#define FETCH(KIND, ...)                                                                           \
    do {                                                                                           \
        Components components;                                                                     \
        if (COMPONENT_KIND(format) == FLOAT_TEXEL)                                                 \
            FETCH_AS("f32", "=f", components.values, KIND, __VA_ARGS__);                           \
        else if (COMPONENT_KIND(format) == SIGNED_TEXEL)                                           \
            FETCH_AS("s32", "=r", components.bits, KIND, __VA_ARGS__);                             \
        else                                                                                       \
            FETCH_AS("u32", "=r", components.bits, KIND, __VA_ARGS__);                             \
        store_texel(format, texel, &components);                                                   \
    } while (0)

#define TEXTURE(name, parameters, ...)                                                             \
    void name(int format, void *texel, unsigned long long texture, ALL parameters) {               \
        FETCH(DENSE, __VA_ARGS__);                                                                 \
    }
#define SPARSE(name, parameters, ...)                                                              \
    void name(int format, void *texel, unsigned long long texture, ALL parameters,                 \
              unsigned char *residency) {                                                          \
        int is_resident;                                                                           \
        FETCH(SPARSE, __VA_ARGS__);                                                                \
        *residency = is_resident;                                                                  \
    }
#define SURFACE(...)
#include "targ_info/include/textures.def"

#define GATHER_ONE(KIND, letter)                                                                   \
    FETCH(KIND, "tld4." letter ".2d", "f32", "[%[t], {%[x], %[y]}]", XY)
#define GATHER(KIND)                                                                               \
    if (component == 0)                                                                            \
        GATHER_ONE(KIND, "r");                                                                     \
    else if (component == 1)                                                                       \
        GATHER_ONE(KIND, "g");                                                                     \
    else if (component == 2)                                                                       \
        GATHER_ONE(KIND, "b");                                                                     \
    else                                                                                           \
        GATHER_ONE(KIND, "a")

void __itex2Dgather(int format, void *texel, unsigned long long texture, float x, float y,
                    int component) {
    GATHER(DENSE);
}

void __itex2Dgather_sparse(int format, void *texel, unsigned long long texture, float x, float y,
                           int component, unsigned char *residency) {
    int is_resident;
    GATHER(SPARSE);
    *residency = is_resident;
}
