// Encoding tensor maps. The device, which also checks a map when a copy uses it, has their rules.
#include "ir_tools/ptxsim/device/tensor_map.h"
#include "ir_tools/ptxsim/runtime/driver/driver.h"

enum { LAST_L2_PROMOTION = 3, FILL_WITH_NAN = 1 };

// The arguments that both kinds of map take.
typedef struct {
    unsigned type, rank;
    const void *address;
    const uint64_t *sizes, *strides;
    const uint32_t *element_strides;
    unsigned interleave, swizzle, l2_promotion, fill;
} Tensor;

// A value too large for its field becomes the field's largest, which no rule allows.
static uint8_t as_byte(uint32_t value) {
    return MIN(value, UINT8_MAX);
}

static uint16_t as_box_size(uint32_t value) {
    return MIN(value, UINT16_MAX);
}

static const char *describe_tensor(TensorMap *map, const Tensor *tensor) {
    if (tensor->rank > TENSOR_MAX_RANK)
        return "its rank is above 5";
    if (!tensor->sizes || !tensor->element_strides || (tensor->rank > 1 && !tensor->strides))
        return "an array of its sizes or strides is null";
    if (tensor->l2_promotion > LAST_L2_PROMOTION || tensor->fill > FILL_WITH_NAN)
        return "there is no such L2 promotion or fill";
    *map = (TensorMap){.address = (uintptr_t)tensor->address,
                       .tag = TENSOR_MAP_TAG,
                       .rank = tensor->rank,
                       .type = as_byte(tensor->type),
                       .interleave = as_byte(tensor->interleave),
                       .swizzle = as_byte(tensor->swizzle),
                       .fills_with_nan = tensor->fill};
    for (unsigned axis = 0; axis < tensor->rank; axis++) {
        map->sizes[axis] = tensor->sizes[axis];
        map->element_strides[axis] = as_byte(tensor->element_strides[axis]);
        if (axis)
            map->strides[axis - 1] = tensor->strides[axis - 1];
    }
    return NULL;
}

static const char *describe_tile(TensorMap *map, const uint32_t *box) {
    if (!box)
        return "its box is null";
    for (unsigned axis = 0; axis < map->rank; axis++)
        map->box[axis] = as_box_size(box[axis]);
    return NULL;
}

static const char *describe_corners(TensorMap *map, const int *lower, const int *upper) {
    if (!lower || !upper)
        return "a corner of its box is null";
    map->is_im2col = true;
    for (unsigned axis = 0; axis + 2 < map->rank; axis++) {
        if (lower[axis] != (int16_t)lower[axis] || upper[axis] != (int16_t)upper[axis])
            return "a corner of its box is out of range";
        map->lower_corner[axis] = (int16_t)lower[axis];
        map->upper_corner[axis] = (int16_t)upper[axis];
    }
    return NULL;
}

static bool can_hold_map(const TensorMap *place) {
    return place && (uintptr_t)place % TENSOR_MAP_ALIGNMENT == 0;
}

static Status store_map(TensorMap *place, const TensorMap *map, const char *error) {
    if (!can_hold_map(place))
        error = "it is not at a multiple of 64 bytes";
    if (!error)
        error = tensor_map_error(map);
    if (error)
        return explain(INVALID_VALUE, "a tensor map is refused: %s", error);
    *place = *map;
    return SUCCESS;
}

ENTRY(cuTensorMapEncodeTiled, TensorMap *place, unsigned type, unsigned rank, const void *address,
      const uint64_t *sizes, const uint64_t *strides, const uint32_t *box,
      const uint32_t *element_strides, unsigned interleave, unsigned swizzle, unsigned l2_promotion,
      unsigned fill) {
    Tensor tensor = {type,       rank,    address,      sizes, strides, element_strides,
                     interleave, swizzle, l2_promotion, fill};
    TensorMap map = {0};
    const char *error = describe_tensor(&map, &tensor) ?: describe_tile(&map, box);
    return AFTER_INIT(store_map(place, &map, error));
}

ENTRY(cuTensorMapEncodeIm2col, TensorMap *place, unsigned type, unsigned rank, const void *address,
      const uint64_t *sizes, const uint64_t *strides, const int *lower_corner,
      const int *upper_corner, uint32_t channels, uint32_t pixels, const uint32_t *element_strides,
      unsigned interleave, unsigned swizzle, unsigned l2_promotion, unsigned fill) {
    Tensor tensor = {type,       rank,    address,      sizes, strides, element_strides,
                     interleave, swizzle, l2_promotion, fill};
    TensorMap map = {0};
    const char *error =
        describe_tensor(&map, &tensor) ?: describe_corners(&map, lower_corner, upper_corner);
    map.box[0] = as_box_size(channels);
    map.box[1] = as_box_size(pixels);
    return AFTER_INIT(store_map(place, &map, error));
}

ENTRY(cuTensorMapReplaceAddress, TensorMap *place, const void *address) {
    TensorMap map = can_hold_map(place) ? *place : (TensorMap){0};
    map.address = (uintptr_t)address;
    return AFTER_INIT(store_map(place, &map, NULL));
}
