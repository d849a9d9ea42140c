// gfec turns __nv_tex_surf_handler("name", texel, ...) into name(format, texel, ...). The format
// describes the type of *texel; targ_info/library/texels.h has its fields.
#pragma once

#define TEXEL_PARAMETERS int, void *, unsigned long long
#define TEXTURE(name, parameters, ...) void name(TEXEL_PARAMETERS, ALL parameters);
#define SPARSE(name, parameters, ...) void name(TEXEL_PARAMETERS, ALL parameters, unsigned char *);
#define SURFACE(name, parameters, ...)                                                             \
    void name##read(TEXEL_PARAMETERS, ALL parameters, int);                                        \
    void name##write_v2(TEXEL_PARAMETERS, ALL parameters, int);
#include "targ_info/include/textures.def"
