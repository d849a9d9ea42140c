// Walks the bounding box of a tensor copy, row by row, as an odometer counts.
//
// In tiled mode the box is a block of the tensor that starts at the coordinates. In im2col mode a
// row is one pixel's channels. The pixels follow each other along W, H, D and then N, and a
// coordinate that passes the map's upper corner starts again at its lower corner.

#include "ir_tools/ptxsim/device/tensor_box.h"

uint32_t box_row_bytes(const TensorMap *map) {
    return map->box[0] * tensor_element_bytes(map);
}

uint64_t box_row_count(const TensorMap *map) {
    if (map->is_im2col)
        return map->box[1];
    uint64_t count = 1;
    for (unsigned axis = 1; axis < map->rank; axis++)
        count *= (map->box[axis] - 1u) / map->element_strides[axis] + 1;
    return count;
}

static void next_tile_row(const TensorMap *map, const BoxPlace *place, int64_t *position) {
    for (unsigned axis = 1; axis < map->rank; axis++) {
        position[axis] += map->element_strides[axis];
        if (position[axis] - place->coordinates[axis] < map->box[axis])
            return;
        position[axis] = place->coordinates[axis];
    }
}

static void next_pixel(const TensorMap *map, int64_t *position) {
    unsigned image_axis = map->rank - 1u;
    for (unsigned axis = 1; axis < image_axis; axis++) {
        position[axis] += map->element_strides[axis];
        if (position[axis] < (int64_t)map->sizes[axis] + map->upper_corner[axis - 1])
            return;
        position[axis] = map->lower_corner[axis - 1];
    }
    position[image_axis]++;
}

// Returns false if the row is outside the tensor.
static bool find_row(const TensorMap *map, const BoxPlace *place, const int64_t *position,
                     uint64_t *address) {
    *address = map->address;
    for (unsigned axis = 1; axis < map->rank; axis++) {
        bool is_spatial = map->is_im2col && axis + 1 < map->rank;
        int64_t index = position[axis] + (is_spatial ? place->filter_offsets[axis - 1] : 0);
        if (index < 0 || index >= (int64_t)map->sizes[axis])
            return false;
        *address += (uint64_t)index * map->strides[axis - 1];
    }
    return true;
}

uint32_t find_box_runs(const TensorMap *map, const BoxPlace *place, Run *runs) {
    int64_t position[TENSOR_MAX_RANK];
    for (unsigned axis = 0; axis < TENSOR_MAX_RANK; axis++)
        position[axis] = place->coordinates[axis];
    int64_t first = MAX(position[0], 0);
    int64_t end = MIN(position[0] + map->box[0], (int64_t)map->sizes[0]);
    if (first >= end)
        return 0;
    uint32_t element_bytes = tensor_element_bytes(map), count = 0;
    uint32_t offset = (uint32_t)(first - position[0]) * element_bytes;
    uint32_t size = (uint32_t)(end - first) * element_bytes;
    for (uint64_t rest = box_row_count(map); rest; rest--, offset += box_row_bytes(map)) {
        uint64_t address;
        if (find_row(map, place, position, &address))
            runs[count++] = (Run){address + (uint64_t)first * element_bytes, offset, size};
        if (map->is_im2col)
            next_pixel(map, position);
        else
            next_tile_row(map, place, position);
    }
    return count;
}
