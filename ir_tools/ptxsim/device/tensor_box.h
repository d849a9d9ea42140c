// Which bytes of a tensor a tensor copy moves.
#pragma once

#include "ir_tools/ptxsim/device/tensor_map.h"

// Bytes that are adjacent in global memory and in a copy's data.
typedef struct {
    uint64_t address;
    uint32_t offset, size;
} Run;

typedef struct {
    int32_t coordinates[TENSOR_MAX_RANK];
    uint16_t filter_offsets[TENSOR_MAX_RANK - 2]; // For im2col.
} BoxPlace;

// A box is packed as rows along dimension 0. These count the parts outside the tensor too.
uint32_t box_row_bytes(const TensorMap *map);
uint64_t box_row_count(const TensorMap *map);

// Finds the parts of the box that lie inside the tensor, at most one a row. Returns their number.
uint32_t find_box_runs(const TensorMap *map, const BoxPlace *place, Run *runs);
