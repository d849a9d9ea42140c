// Tensor maps are encoded through the runtime's lookup, and each bad argument is refused.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t 2>&1 | FileCheck %s
// CHECK: note: a tensor map is refused: it is not at a multiple of 64 bytes
// CHECK: note: a tensor map is refused: a row of its box is wider than its swizzle
#include "Inputs/driver.h"
#include "Inputs/host.h"

#include <cudaTypedefs.h>

#define _Static_assert static_assert
#include "ir_tools/ptxsim/device/tensor_map.h"

static CUtensorMap maps[2];

struct Arguments {
    CUtensorMap *map = maps;
    unsigned type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, rank = 3;
    char *address = (char *)0x1000;
    cuuint64_t sizes[6] = {64, 32, 2, 1, 1, 1}, strides[5] = {256, 8192};
    cuuint32_t box[6] = {16, 8, 1}, steps[6] = {1, 2, 1};
    unsigned interleave = 0, swizzle = CU_TENSOR_MAP_SWIZZLE_64B, promotion = 0, fill = 1;
    int lower[3] = {-1}, upper[3] = {-2};
};

static PFN_cuTensorMapEncodeTiled_v12000 encode;

static CUresult tiled(const Arguments &a) {
    return encode(a.map, (CUtensorMapDataType)a.type, a.rank, a.address, a.sizes, a.strides, a.box,
                  a.steps, (CUtensorMapInterleave)a.interleave, (CUtensorMapSwizzle)a.swizzle,
                  (CUtensorMapL2promotion)a.promotion, (CUtensorMapFloatOOBfill)a.fill);
}

static CUresult im2col(const Arguments &a) {
    return cuTensorMapEncodeIm2col(
        a.map, (CUtensorMapDataType)a.type, a.rank, a.address, a.sizes, a.strides, a.lower, a.upper,
        a.box[0], a.box[1], a.steps, (CUtensorMapInterleave)a.interleave,
        (CUtensorMapSwizzle)a.swizzle, (CUtensorMapL2promotion)a.promotion,
        (CUtensorMapFloatOOBfill)a.fill);
}

#define REFUSES(encoder, change)                                                                   \
    do {                                                                                           \
        Arguments a;                                                                               \
        a.change;                                                                                  \
        GIVES(encoder(a), INVALID_VALUE);                                                          \
    } while (0)

int main() {
    SUCCEEDS(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000,
                                              cudaEnableDefault));
    const TensorMap *map = (TensorMap *)maps;
    OK(tiled({}));
    assert(map->rank == 3 && map->type == TENSOR_F32 && map->swizzle == SWIZZLE_64B);
    assert(map->sizes[1] == 32 && map->strides[1] == 8192 && map->box[1] == 8);
    assert(map->element_strides[1] == 2 && map->fills_with_nan && !map->is_im2col);
    OK(cuTensorMapReplaceAddress(maps, (void *)0x2010));
    GIVES(cuTensorMapReplaceAddress(maps, (void *)0x2008), INVALID_VALUE);
    GIVES(cuTensorMapReplaceAddress(maps + 1, (void *)0x2000), INVALID_VALUE);
    assert(map->address == 0x2010);
    OK(im2col({}));
    assert(map->is_im2col && map->lower_corner[0] == -1 && map->upper_corner[0] == -2);

    // The larger values would be valid ones if they wrapped in the map's fields.
    for (auto encoder : {tiled, im2col}) {
        REFUSES(encoder, map = (CUtensorMap *)((char *)maps + 32));
        REFUSES(encoder, box[0] = 32);
        REFUSES(encoder, box[1] = 65536 + 8);
        REFUSES(encoder, steps[1] = 257);
        REFUSES(encoder, type = 256 + CU_TENSOR_MAP_DATA_TYPE_FLOAT32);
        REFUSES(encoder, type = CU_TENSOR_MAP_DATA_TYPE_INT32);
        REFUSES(encoder, rank = 0);
        REFUSES(encoder, rank = 6);
        REFUSES(encoder, address += 8);
        REFUSES(encoder, sizes[2] = 0);
        REFUSES(encoder, strides[0] = 264);
        REFUSES(encoder, interleave = CU_TENSOR_MAP_INTERLEAVE_32B);
        REFUSES(encoder, swizzle = CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B);
        REFUSES(encoder, promotion = 4);
        REFUSES(encoder, fill = 2);
    }
    REFUSES(im2col, lower[0] = 65536);
    REFUSES(im2col, rank = 2);
}
