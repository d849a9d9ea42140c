// Surface reads and writes. They move raw bytes, so only the size of the texel matters; and every
// type that CUDA allows here is aligned to its size.

#include "targ_info/library/texels.h"

#define SIZE (COMPONENT_SIZE(format) * COMPONENT_COUNT(format))

// A byte travels in a 16-bit register.
#define BY_SIZE(row, ...)                                                                          \
    const int place[] = {__VA_ARGS__};                                                             \
    if (SIZE == 1)                                                                                 \
        row##_1(&byte, surface, place, mode);                                                      \
    else if (SIZE == 2)                                                                            \
        row##_2(texel, surface, place, mode);                                                      \
    else if (SIZE == 4)                                                                            \
        row##_4(texel, surface, place, mode);                                                      \
    else if (SIZE == 8)                                                                            \
        row##_8(texel, surface, place, mode);                                                      \
    else                                                                                           \
        row##_16(texel, surface, place, mode)

#define SURFACE(name, parameters, geometry, ...)                                                   \
    void name##read(int format, void *texel, unsigned long long surface, ALL parameters,           \
                    int mode) {                                                                    \
        unsigned short byte;                                                                       \
        BY_SIZE(__ptx_suld_##geometry, __VA_ARGS__);                                               \
        if (SIZE == 1)                                                                             \
            *(unsigned char *)texel = byte;                                                        \
    }                                                                                              \
    void name##write_v2(int format, void *texel, unsigned long long surface, ALL parameters,       \
                        int mode) {                                                                \
        unsigned short byte = *(unsigned char *)texel;                                             \
        BY_SIZE(__ptx_sust_##geometry, __VA_ARGS__);                                               \
    }
#define TEXTURE(...)
#define SPARSE(...)
#include "targ_info/include/textures.def"
