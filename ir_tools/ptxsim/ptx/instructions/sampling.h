// Texture objects, and what a fetch from one gives.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// The choices of a pattern's first variant.
#define GEOMETRIES "=1d|2d|3d|a1d|a2d|cube|acube"

typedef struct {
    unsigned dimensions; // Of the coordinates that follow the layer, if there is one.
    bool has_layer, is_cube;
} Geometry;

Geometry geometry_of(const Form *form);

// Faults on a handle that is not, or is no longer, an object's.
const SimTexture *texture_of(const Warp *warp, unsigned lane, uint64_t handle);

// One thread's fetch. The coordinates are the instruction's, with any cube's face chosen.
typedef struct {
    Warp *warp;
    unsigned lane;
    const SimTexture *texture;
    unsigned dimensions;
    uint32_t slice;
    double coordinates[3];
    int32_t offsets[3];
    bool is_exact;      // The coordinates were integers.
    bool is_normalized; // They run from 0 to 1.
    bool is_cube;
} Fetch;

typedef struct {
    double channels[4];
} Texel;

// Turns a direction into a face of the cube and coordinates on it.
void project_on_cube(Fetch *fetch);

Texel sample(const Fetch *fetch, double level);

// The four texels that bilinear filtering would use, counter-clockwise from the lower left.
void gather_texels(const Fetch *fetch, Texel *texels);

static inline bool gives_floats(const SimTexture *texture) {
    return texture->channel_kind == SIM_CHANNEL_FLOAT || texture->reads_normalized_float;
}

static inline unsigned texel_bytes(const SimTexture *texture) {
    return texture->channel_bits / 8 * texture->channel_count;
}
