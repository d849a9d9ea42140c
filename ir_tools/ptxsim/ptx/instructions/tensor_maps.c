// tensormap.replace, and the tensormap proxy.
//
// Hardware reads maps through a cache that ordinary stores do not reach. Here a block remembers
// each map in global memory as it first met it, until fence.proxy.tensormap acquires it again.
// A copy whose map is no longer the remembered one might have used either.

#include "ir_tools/ptxsim/ptx/instructions/tensor_maps.h"

#include "ir_tools/ptxsim/device/findings.h"
#include "ir_tools/ptxsim/ptx/instructions/team.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

typedef struct CachedMap {
    uint64_t address;
    uint8_t bytes[sizeof(TensorMap)];
} CachedMap;

static CachedMap *find_cached(const Block *block, uint64_t address) {
    FOR_EACH(cached, block->cached_maps)
        if (cached->address == address)
            return cached;
    return NULL;
}

static const CachedMap *cache_map(Block *block, uint64_t address, const uint8_t *bytes) {
    if (!find_cached(block, address)) {
        PUSH(&block->arena, block->cached_maps, (CachedMap){address});
        memcpy(LAST(block->cached_maps).bytes, bytes, sizeof(TensorMap));
    }
    return find_cached(block, address);
}

static uint8_t *locate_map(Warp *warp, unsigned lane, Space space, uint64_t address, Access kind) {
    return locate(warp, lane, space, address,
                  (AccessRequest){sizeof(TensorMap), TENSOR_MAP_ALIGNMENT, kind});
}

TensorMap read_tensor_map(Warp *warp, unsigned lane, uint64_t generic) {
    Space space = space_of(generic);
    if (space == SPACE_LOCAL || space == SPACE_SHARED)
        fault(warp, lane, SIM_WRONG_SPACE,
              "the tensor map is in %s memory. It must be global, constant or a __grid_constant__ "
              "parameter",
              space_name(space));
    const uint8_t *bytes = locate_map(warp, lane, SPACE_GENERIC, generic, ACCESS_READ);
    TensorMap map;
    if (space == SPACE_GLOBAL &&
        memcmp(cache_map(warp->block, generic, bytes)->bytes, bytes, sizeof map) != 0)
        report_finding(
            thread_of(warp, lane), FINDING_RACE, NULL,
            "the tensor map has changed, and no fence.proxy.tensormap has acquired it since");
    memcpy(&map, bytes, sizeof map);
    const char *error = tensor_map_error(&map);
    if (error)
        fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the tensor map is not valid: %s", error);
    return map;
}

static void write_map(Warp *warp, const Address *address, unsigned lane, const void *map) {
    uint64_t value = address_in_lane(warp, address, lane);
    uint8_t *bytes = locate_map(warp, lane, address->space, value, ACCESS_WRITE);
    if (!is_shared(warp->block, bytes))
        cache_map(warp->block, value, bytes);
    write_bytes(warp, lane, bytes, map, sizeof(TensorMap));
}

typedef enum {
    FIELD_ADDRESS,
    FIELD_RANK,
    FIELD_TYPE,
    FIELD_INTERLEAVE,
    FIELD_SWIZZLE,
    FIELD_FILL,
    FIELD_BOX,
    FIELD_SIZE,
    FIELD_STRIDE,
    FIELD_ELEMENT_STRIDE,
} Field;

// PTX numbers three of the types differently from the driver API.
static uint8_t type_numbered(uint8_t number) {
    switch (number) {
    case 8: return TENSOR_F32_FTZ;
    case 9: return TENSOR_F64;
    case 10: return TENSOR_BF16;
    default: return number;
    }
}

// A value too large for its field becomes the field's largest, which no valid map has.
static void set_field(TensorMap *map, Field field, uint32_t axis, uint64_t value) {
    uint8_t byte = (uint8_t)MIN(value, UINT8_MAX - 1);
    switch (field) {
    case FIELD_ADDRESS: map->address = value; break;
    case FIELD_RANK: map->rank = byte + 1; break;
    case FIELD_TYPE: map->type = type_numbered(byte); break;
    case FIELD_INTERLEAVE: map->interleave = byte; break;
    case FIELD_SWIZZLE: map->swizzle = byte; break;
    case FIELD_FILL: map->fills_with_nan = value != 0; break;
    case FIELD_BOX: map->box[axis] = (uint16_t)MIN(value, UINT16_MAX); break;
    case FIELD_SIZE: map->sizes[axis] = value; break;
    case FIELD_STRIDE: map->strides[axis] = value; break;
    case FIELD_ELEMENT_STRIDE: map->element_strides[axis] = byte; break;
    }
}

static void run_replace(Warp *warp, const Instruction *instruction, Lanes lanes) {
    const Address *address = instruction->addresses;
    Field field = (uint8_t)instruction->form->variants[0];
    FOR_EACH_LANE(lane, lanes) {
        uint32_t axis = (uint32_t)row(warp, instruction, 0)[lane];
        if (axis >= TENSOR_MAX_RANK - (field == FIELD_STRIDE))
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "the field has no element %u", axis);
        TensorMap map;
        memcpy(&map,
               locate_map(warp, lane, address->space, address_in_lane(warp, address, lane),
                          ACCESS_READ),
               sizeof map);
        set_field(&map, field, axis,
                  row(warp, instruction, 1)[lane] & instruction->form->types->mask);
        write_map(warp, address, lane, &map);
    }
}

// The warp makes one copy between its lanes.
static void run_copy_and_release(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    if (!assemble_team(warp, lanes, NULL, &team))
        return;
    unsigned lane = first_lane(lanes);
    uint64_t source = address_in_lane(warp, &instruction->addresses[1], lane);
    write_map(warp, instruction->addresses, lane,
              locate_map(warp, lane, SPACE_SHARED, source, ACCESS_READ));
    record_warp_barrier(warp->block, warp->index, team.lanes, ~warp->live);
}

static void run_acquire(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Block *block = warp->block;
    FOR_EACH_LANE(lane, lanes) {
        CachedMap *cached = find_cached(block, address_in_lane(warp, instruction->addresses, lane));
        if (cached)
            *cached = POP(block->cached_maps);
    }
}

const Syntax tensor_maps_syntax[] = {
    {"tensormap replace tile =global_address|rank|elemtype|interleave_layout|swizzle_mode|"
     "fill_mode|box_dim|global_dim|global_stride|element_stride global|shared|shared::cta? b1024 "
     "b32|b64",
     "@ u32? T", run_replace},
    {"tensormap cp_fenceproxy global shared::cta tensormap::generic release " SCOPES
     " sync aligned",
     "@ @ u32", run_copy_and_release, FLOW_PAUSES},
    {"fence proxy tensormap::generic acquire " SCOPES, "@ u32", run_acquire},
    {"fence proxy tensormap::generic release " SCOPES, "", run_nothing},
    {"prefetch const|param? tensormap", "@", run_nothing},
    {0},
};
