// Unformatted loads and stores on surface objects.

#include "ir_tools/ptxsim/ptx/instructions/sampling.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

enum { TRAP, CLAMP, ZERO };

// The object is at `position`, and the coordinates follow, with x in bytes. Returns null for an
// access that .zero drops.
static uint8_t *locate_on_surface(Warp *warp, unsigned lane, unsigned position, Access kind) {
    const Instruction *instruction = warp->instruction;
    const Form *form = instruction->form;
    const SimTexture *surface = texture_of(warp, lane, row(warp, instruction, position++)[lane]);
    const SimImage *image = surface->levels;
    Geometry geometry = geometry_of(form);
    if (instruction->list_sizes[0] < geometry.has_layer + geometry.dimensions)
        refuse_instruction(warp, "it has too few coordinates");
    unsigned size = form->types->bits / 8u * form->vector_size;
    int64_t place[3] = {
        0, 0, geometry.has_layer ? (uint32_t)row(warp, instruction, position++)[lane] : 0};
    for (unsigned axis = 0; axis < geometry.dimensions; axis++)
        place[axis] = (int32_t)row(warp, instruction, position++)[lane];
    int64_t last[] = {((int64_t)image->width * texel_bytes(surface) / size - 1) * size,
                      image->height - 1, image->slices - 1};
    for (unsigned axis = 0; axis < 3; axis++) {
        if (place[axis] >= 0 && place[axis] <= last[axis])
            continue;
        if (form->variants[1] == TRAP)
            fault(warp, lane, SIM_ILLEGAL_ADDRESS, "(%ld,%ld,%ld) is outside the surface", place[0],
                  place[1], place[2]);
        if (form->variants[1] == ZERO)
            return NULL;
        place[axis] = place[axis] < 0 ? 0 : last[axis];
    }
    if (place[0] % size)
        fault(warp, lane, SIM_MISALIGNED_ADDRESS, "byte %ld is not a multiple of %u", place[0],
              size);
    uint64_t offset = (place[2] * image->height + place[1]) * image->pitch + place[0];
    return locate(warp, lane, SPACE_GLOBAL, image->address + offset,
                  (AccessRequest){size, 1, kind});
}

static void run_load(Warp *warp, const Instruction *instruction, Lanes lanes) {
    unsigned count = instruction->form->vector_size, size = instruction->form->types->bits / 8u;
    FOR_EACH_LANE(lane, lanes) {
        const uint8_t *bytes = locate_on_surface(warp, lane, count, ACCESS_READ);
        for (unsigned index = 0; index < count; index++) {
            uint64_t *result = &row(warp, instruction, index)[lane];
            *result = 0;
            if (bytes)
                memcpy(result, bytes + index * size, size);
        }
    }
}

static void run_store(Warp *warp, const Instruction *instruction, Lanes lanes) {
    unsigned size = instruction->form->types->bits / 8u, first = 1u + instruction->list_sizes[0];
    FOR_EACH_LANE(lane, lanes) {
        uint8_t *bytes = locate_on_surface(warp, lane, 0, ACCESS_WRITE);
        for (unsigned index = 0; bytes && index < instruction->form->vector_size; index++)
            memcpy(bytes + index * size, &row(warp, instruction, first + index)[lane], size);
    }
}

#define ACCESS " b =1d|2d|3d|a1d|a2d =trap|clamp|zero v2|v4? b8|" BIT_TYPES

const Syntax surface_syntax[] = {
    {"suld ca|cg|cs|cv?" ACCESS, "={T}+ [ b64 {b32*} ]", run_load},
    {"sust wb|cg|cs|wt?" ACCESS, "[ b64 {b32*} ] {T}+", run_store},
    {0},
};
