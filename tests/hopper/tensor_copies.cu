// Tensor copies of seeded boxes, in every rank and swizzle, against a walk on the host. Then
// im2col against a convolution's definition, and a map that a kernel edits.
// REQUIRES: nvcc
// RUN: NEWER_TARGETS= %support/check_program %s -arch=compute_90a -code=compute_90a,sm_90a
#include "Inputs/hopper.cuh"

const int TILE_WORDS = 4096, THREADS = 32, TRIALS = 20;

struct Place {
    int rank, at[5];
};

#define LOAD "shared::cluster.global.mbarrier::complete_tx::bytes"
#define REDUCE "global.shared::cta.add.bulk_group"

// `copy` is given the instruction's dimension and its list of coordinates, which are %3 and on.
#define IN_RANK(rank, copy)                                                                        \
    switch (rank) {                                                                                \
    case 1: copy("1d", "%3"); break;                                                               \
    case 2: copy("2d", "%3, %4"); break;                                                           \
    case 3: copy("3d", "%3, %4, %5"); break;                                                       \
    case 4: copy("4d", "%3, %4, %5, %6"); break;                                                   \
    default: copy("5d", "%3, %4, %5, %6, %7");                                                     \
    }
#define WITH_PLACE(text)                                                                           \
    asm volatile(text ::"r"(shared_address(tile)), "l"(&map), "r"(arrived.address()),              \
                 "r"(place.at[0]), "r"(place.at[1]), "r"(place.at[2]), "r"(place.at[3]),           \
                 "r"(place.at[4])                                                                  \
                 : "memory")
#define LOAD_BOX(rank, at)                                                                         \
    WITH_PLACE("cp.async.bulk.tensor." rank "." LOAD " [%0], [%1, {" at "}], [%2];")
#define ADD_BOX(rank, at)                                                                          \
    WITH_PLACE("cp.reduce.async.bulk.tensor." rank "." REDUCE " [%1, {" at "}], [%0];")

__shared__ __align__(1024) uint32_t tile[TILE_WORDS];
__shared__ Mbarrier arrived;

template <typename Copy> __device__ void load_and_show(int words, uint32_t *shown, Copy copy) {
    if (threadIdx.x == 0) {
        arrived.initialize(1);
        arrived.arrive_expecting(4 * words);
        copy();
    }
    __syncthreads();
    arrived.wait(0);
    for (int index = threadIdx.x; index < words; index += THREADS)
        shown[index] = tile[index];
}

// If `adds_back`, the box is then added to where it came from.
__global__ void load_box(const __grid_constant__ CUtensorMap map, Place place, int words,
                         bool adds_back, uint32_t *shown) {
    load_and_show(words, shown, [&] { IN_RANK(place.rank, LOAD_BOX) });
    if (adds_back && threadIdx.x == 0) {
        IN_RANK(place.rank, ADD_BOX)
        finish_bulk_stores();
    }
}

void check_box(int rank, int swizzle, bool adds_back) {
    cuuint64_t sizes[5], strides[6] = {4};
    cuuint32_t box[5], steps[5], counts[5];
    Place place = {rank};
    int words = 1;
    for (int axis = 0; axis < rank; axis++) {
        sizes[axis] = axis ? 2 + random_below(4) : 5 + random_below(40);
        strides[axis + 1] = (strides[axis] * sizes[axis] / 16 + 1) * 16;
        steps[axis] = axis ? 1 + random_below(2) : 1;
        box[axis] = axis ? 1 + random_below(3) : 4 << swizzle;
        counts[axis] = blocks_for(box[axis], steps[axis]);
        place.at[axis] = (random_below(2) - !adds_back * random_below(2)) * (axis ? 1 : 4);
        words *= counts[axis];
    }
    Buffer<uint32_t> tensor(strides[rank] / 4, below(1000000)), shown(words);
    CUtensorMap map;
    CUresult result = DRIVER(cuTensorMapEncodeTiled)(
        &map, CU_TENSOR_MAP_DATA_TYPE_UINT32, rank, tensor.device, sizes, strides + 1, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, (CUtensorMapSwizzle)swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    expect("a tiled map is encoded", result == CUDA_SUCCESS);
    run("load_box", [&] { load_box<<<1, THREADS>>>(map, place, words, adds_back, shown.device); });

    // The manual's tables: chunk c of line l holds chunk c ^ l, in patterns of 2, 4 or 8 lines.
    HostArray<bool> is_in_box(tensor.count);
    expect_equal("box", shown, [&](size_t word) {
        size_t rest = word ^ word / 32 % (1 << swizzle) * 4, offset = 0;
        for (int axis = 0; axis < rank; rest /= counts[axis++]) {
            size_t index = place.at[axis] + rest % counts[axis] * steps[axis];
            if (index >= sizes[axis])
                return 0u;
            offset += index * strides[axis] / 4;
        }
        is_in_box[offset] = true;
        return tensor[offset];
    });
    expect_equal("tensor", tensor,
                 [&](size_t index) { return tensor[index] << (adds_back && is_in_box[index]); });
}

__global__ void load_column(const __grid_constant__ CUtensorMap map, int4 start, ushort2 tap,
                            int words, uint32_t *shown) {
    load_and_show(words, shown, [&] {
        asm volatile("cp.async.bulk.tensor.4d.im2col." LOAD
                     " [%0], [%1, {%3, %4, %5, %6}], [%2], {%7, %8};" ::"r"(shared_address(tile)),
                     "l"(&map), "r"(arrived.address()), "r"(start.x), "r"(start.y), "r"(start.z),
                     "r"(start.w), "h"(tap.x), "h"(tap.y)
                     : "memory");
    });
}

// One tap of a 3 by 3 filter with a padding of 1 and a stride of 2, from output pixel 6 on.
void check_im2col(unsigned short tap_x, unsigned short tap_y) {
    const int channels = 8, width = 7, height = 5, images = 2, across = 4, down = 3;
    const int taken = 4, pixels = 20, first = 6;
    Buffer<uint32_t> tensor(images * height * width * channels, below(1000000));
    Buffer<uint32_t> shown(taken * pixels);
    cuuint64_t sizes[] = {channels, width, height, images};
    cuuint64_t strides[] = {4 * channels, 4 * channels * width, 4 * channels * width * height};
    cuuint32_t steps[] = {1, 2, 2, 1};
    int corner[] = {-1, -1};
    CUtensorMap map;
    CUresult result = DRIVER(cuTensorMapEncodeIm2col)(
        &map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, tensor.device, sizes, strides, corner, corner,
        taken, pixels, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    expect("an im2col map is encoded", result == CUDA_SUCCESS);
    int4 start = {channels - taken, first % across * 2 - 1, first / across * 2 - 1, 0};
    run("load_column", [&] {
        load_column<<<1, THREADS>>>(map, start, {tap_x, tap_y}, taken * pixels, shown.device);
    });
    expect_equal("column", shown, [&](size_t word) {
        int pixel = first + word / taken, image = pixel / across / down;
        int x = pixel % across * 2 - 1 + tap_x, y = pixel / across % down * 2 - 1 + tap_y;
        if (x < 0 || x >= width || y < 0 || y >= height || image >= images)
            return 0u;
        return tensor[((image * height + y) * width + x) * channels + start.x + word % taken];
    });
}

// Turns a copy of the map toward a matrix of floats that is 6 wide, with NaN around it.
__global__ void load_with_edited_map(const __grid_constant__ CUtensorMap original,
                                     CUtensorMap *edited, float *matrix, uint32_t *shown) {
    __shared__ __align__(128) CUtensorMap draft;
    if (threadIdx.x == 0) {
        draft = original;
        asm volatile("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;\n"
                     "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 0, 6;\n"
                     "tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 0, 48;\n"
                     "tensormap.replace.tile.box_dim.shared::cta.b1024.b32 [%0], 1, 2;\n"
                     "tensormap.replace.tile.elemtype.shared::cta.b1024.b32 [%0], 11;\n"
                     "tensormap.replace.tile.fill_mode.shared::cta.b1024.b32 [%0], 1;" ::"r"(
                         shared_address(&draft)),
                     "l"(matrix)
                     : "memory");
    }
    __syncwarp();
    asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync"
                 ".aligned [%0], [%1], 128;\n"
                 "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\n"
                 "prefetch.tensormap [%0];" ::"l"(edited),
                 "r"(shared_address(&draft))
                 : "memory");
    const CUtensorMap &map = *edited;
    Place place = {2, {0, 1}};
    load_and_show(16, shown, [&] {
        WITH_PLACE("cp.async.bulk.prefetch.tensor.2d.L2.global [%1, {%3, %4}];");
        LOAD_BOX("2d", "%3, %4");
    });
}

void check_edited_map() {
    Buffer<float> matrix(3 * 12, [](size_t index) { return 1024 + index + 0.75f; }), shown(16);
    Buffer<CUtensorMap> edited(1);
    CUtensorMap original = matrix_map(CU_TENSOR_MAP_DATA_TYPE_UINT32, shown.device, 32, 8, 3, 8, 1,
                                      CU_TENSOR_MAP_SWIZZLE_NONE);
    run("load_with_edited_map", [&] {
        load_with_edited_map<<<1, THREADS>>>(original, edited.device, matrix.device,
                                             (uint32_t *)shown.device);
    });
    // The map's type is now tf32, in which these numbers round to whole ones.
    expect_each("edited", shown, [](size_t index, float got) {
        return index % 8 < 6 ? got == 1025 + (index / 8 + 1) * 12 + index % 8 : isnan(got);
    });
}

int main(int argc, char **argv) {
    start(argc, argv);
    for (int trial = 0; trial < 2 * TRIALS; trial++)
        check_box(1 + trial % 5, trial % 4, trial >= TRIALS);
    check_im2col(0, 0);
    check_im2col(2, 1);
    check_edited_map();
    return finish();
}
