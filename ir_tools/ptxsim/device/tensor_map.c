// The rules for a tensor map, from the reference pages of cuTensorMapEncodeTiled and
// cuTensorMapEncodeIm2col.

#include "ir_tools/ptxsim/device/tensor_map.h"

enum { MAX_BOX = 256, MAX_PIXELS = 1024, MAX_ELEMENT_STRIDE = 8 };

unsigned tensor_element_bytes(const TensorMap *map) {
    switch (map->type) {
    case TENSOR_U8: return 1;
    case TENSOR_U16:
    case TENSOR_F16:
    case TENSOR_BF16: return 2;
    case TENSOR_U64:
    case TENSOR_S64:
    case TENSOR_F64: return 8;
    default: return 4;
    }
}

static const char *mode_error(const TensorMap *map) {
    bool needs_pixels = map->is_im2col || map->interleave != INTERLEAVE_NONE;
    if (map->rank < (needs_pixels ? 3 : 1) || map->rank > TENSOR_MAX_RANK)
        return needs_pixels ? "its rank is not 3, 4 or 5" : "its rank is not from 1 to 5";
    if (map->type >= TENSOR_TYPE_COUNT || map->interleave > INTERLEAVE_32B ||
        map->swizzle > SWIZZLE_128B)
        return "sm_90 does not have its element type, interleave or swizzle";
    if (map->interleave == INTERLEAVE_32B && map->swizzle != SWIZZLE_32B)
        return "a 32-byte interleave needs the 32-byte swizzle";
    if (map->fills_with_nan && map->type < TENSOR_F16)
        return "it fills integers with NaN";
    return NULL;
}

static const char *tensor_error(const TensorMap *map) {
    unsigned alignment = map->interleave == INTERLEAVE_32B ? 32 : 16;
    if (map->address % alignment)
        return "its global address is misaligned";
    for (unsigned axis = 0; axis < map->rank; axis++) {
        if (!map->sizes[axis] || map->sizes[axis] > 1ull << 32)
            return "a size is not from 1 to 2^32";
        if (axis && (map->strides[axis - 1] % alignment || map->strides[axis - 1] >> 40))
            return "a stride is misaligned, or not below 2^40";
        if (!map->element_strides[axis] || map->element_strides[axis] > MAX_ELEMENT_STRIDE)
            return "an element stride is not from 1 to 8";
    }
    return NULL;
}

static const char *corner_error(const TensorMap *map) {
    static const int limits[] = {1 << 15, 1 << 7, 1 << 4};
    int limit = limits[map->rank - 3];
    for (unsigned axis = 0; axis + 2 < map->rank; axis++) {
        int lower = map->lower_corner[axis], upper = map->upper_corner[axis];
        if (MIN(lower, upper) < -limit || MAX(lower, upper) >= limit)
            return "a corner of its box is out of range";
        if (map->interleave == INTERLEAVE_NONE && (int64_t)map->sizes[axis + 1] + upper <= lower)
            return "its box is empty";
    }
    return NULL;
}

static const char *box_error(const TensorMap *map) {
    for (unsigned axis = 0; axis < (map->is_im2col ? 2 : map->rank); axis++) {
        unsigned limit = map->is_im2col && axis ? MAX_PIXELS : MAX_BOX;
        if (!map->box[axis] || map->box[axis] > limit)
            return "a size of its box is out of range";
    }
    unsigned row_bytes = map->box[0] * tensor_element_bytes(map);
    if (map->interleave == INTERLEAVE_NONE && row_bytes % 16)
        return "a row of its box is not a multiple of 16 bytes";
    if (map->interleave == INTERLEAVE_NONE && map->swizzle != SWIZZLE_NONE &&
        row_bytes > swizzle_span(map->swizzle))
        return "a row of its box is wider than its swizzle";
    return map->is_im2col ? corner_error(map) : NULL;
}

const char *tensor_map_error(const TensorMap *map) {
    if (map->tag != TENSOR_MAP_TAG)
        return "cuTensorMapEncodeTiled or cuTensorMapEncodeIm2col did not make it";
    const char *error = mode_error(map);
    if (!error)
        error = tensor_error(map);
    return error ? error : box_error(map);
}
