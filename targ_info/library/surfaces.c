// Surface reads and writes. They move raw bytes, so only the size of the texel matters; and every
// type that CUDA allows here is aligned to its size.

#include "targ_info/library/texels.h"

#define PLACE(coordinates) "[%[s], {" coordinates "}]"
#define READ(geometry, type, mode, registers, coordinates, values, ...)                            \
    asm volatile("suld.b." geometry type mode " " registers ", " PLACE(coordinates) ";"            \
                 : values("=")                                                                     \
                 : [s] "l"(surface), __VA_ARGS__                                                   \
                 : "memory")
#define WRITE(geometry, type, mode, registers, coordinates, values, ...)                           \
    asm volatile("sust.b." geometry type mode " " PLACE(coordinates) ", " registers ";"            \
                 :                                                                                 \
                 : values(""), [s] "l"(surface), __VA_ARGS__                                       \
                 : "memory")

#define BYTE(sign) sign "h"(byte)
#define HALF(sign) sign "h"(*(unsigned short *)texel)
#define WORD(sign) sign "r"(words[0])
#define TWO_WORDS(sign) WORD(sign), sign "r"(words[1])
#define FOUR_WORDS(sign) TWO_WORDS(sign), sign "r"(words[2]), sign "r"(words[3])

#define BY_SIZE(ACCESS, mode, geometry, coordinates, ...)                                          \
    do {                                                                                           \
        if (SIZE == 1)                                                                             \
            ACCESS(geometry, ".b8", mode, "{%0}", coordinates, BYTE, __VA_ARGS__);                 \
        else if (SIZE == 2)                                                                        \
            ACCESS(geometry, ".b16", mode, "{%0}", coordinates, HALF, __VA_ARGS__);                \
        else if (SIZE == 4)                                                                        \
            ACCESS(geometry, ".b32", mode, "{%0}", coordinates, WORD, __VA_ARGS__);                \
        else if (SIZE == 8)                                                                        \
            ACCESS(geometry, ".v2.b32", mode, "{%0, %1}", coordinates, TWO_WORDS, __VA_ARGS__);    \
        else                                                                                       \
            ACCESS(geometry, ".v4.b32", mode, "{%0, %1, %2, %3}", coordinates, FOUR_WORDS,         \
                   __VA_ARGS__);                                                                   \
    } while (0)
#define SIZE (COMPONENT_SIZE(format) * COMPONENT_COUNT(format))

#define BY_MODE(ACCESS, ...)                                                                       \
    if (mode == cudaBoundaryModeZero)                                                              \
        BY_SIZE(ACCESS, ".zero", __VA_ARGS__);                                                     \
    else if (mode == cudaBoundaryModeClamp)                                                        \
        BY_SIZE(ACCESS, ".clamp", __VA_ARGS__);                                                    \
    else                                                                                           \
        BY_SIZE(ACCESS, ".trap", __VA_ARGS__)

#define SURFACE(name, parameters, ...)                                                             \
    void name##read(int format, void *texel, unsigned long long surface, ALL parameters,           \
                    int mode) {                                                                    \
        unsigned *words = texel;                                                                   \
        unsigned short byte;                                                                       \
        BY_MODE(READ, __VA_ARGS__);                                                                \
        if (SIZE == 1)                                                                             \
            *(unsigned char *)texel = byte;                                                        \
    }                                                                                              \
    void name##write_v2(int format, void *texel, unsigned long long surface, ALL parameters,       \
                        int mode) {                                                                \
        const unsigned *words = texel;                                                             \
        unsigned short byte = *(unsigned char *)texel;                                             \
        BY_MODE(WRITE, __VA_ARGS__);                                                               \
    }
#define TEXTURE(...)
#define SPARSE(...)
#include "targ_info/include/textures.def"
