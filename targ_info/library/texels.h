// The format that gfec passes to each texture and surface operation.
#pragma once

enum { UNSIGNED_TEXEL, SIGNED_TEXEL, FLOAT_TEXEL };

#define COMPONENT_SIZE(format) ((format)&15)
#define COMPONENT_KIND(format) ((format) >> 4 & 15)
#define COMPONENT_COUNT(format) ((format) >> 8)
