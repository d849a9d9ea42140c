// The offsets come from listings of kernels that read each special register of PTX.

#include "ir_tools/ptxsim/sass/driver_bank.h"
#include "ir_tools/ptxsim/device/settings.h"

#include "ir_tools/ptxsim/sass/load/program.h"

enum { DRIVER_BYTES = 0x210, NOWHERE = 0xffff };

typedef enum {
    BLOCK_SIZE,
    GRID_SIZE,
    SHARED_WINDOW,
    LOCAL_WINDOW,
    STACK_POINTER,
    DYNAMIC_SHARED_BYTES,
    GRID_NUMBER,
    ENVIRONMENT,
    VARIABLE_BANK,
    BANK_ADDRESS,
    PARAMETER_ADDRESS,
    MULTIPROCESSORS,
    MEMORY_DESCRIPTOR,
    IS_CLUSTER,
    CLUSTER_SIZE,
    CLUSTER_RECIPROCALS,
    CLUSTER_COUNTS,
    CLUSTER_BLOCKS,
    FIELD_COUNT,
} Field;

static const struct {
    uint16_t on_80, on_90, size;
} fields[FIELD_COUNT] = {
    [BLOCK_SIZE] = {0x0, 0x0, 12},
    [GRID_SIZE] = {0xc, 0xc, 12},
    [SHARED_WINDOW] = {0x18, 0x18, 8},
    [LOCAL_WINDOW] = {0x20, 0x20, 8},
    [STACK_POINTER] = {0x28, 0x28, 4},
    [DYNAMIC_SHARED_BYTES] = {0x2c, 0x2c, 4},
    [GRID_NUMBER] = {0x30, 0x30, 8},
    [ENVIRONMENT] = {0x88, 0x40, 12},
    [VARIABLE_BANK] = {0x50, 0xd0, 8},
    [BANK_ADDRESS] = {0x40, NOWHERE, 8},
    [PARAMETER_ADDRESS] = {NOWHERE, 0x198, 8},
    [MULTIPROCESSORS] = {0x10c, 0x10c, 4},
    [MEMORY_DESCRIPTOR] = {0x118, 0x208, 8},
    [IS_CLUSTER] = {NOWHERE, 0x140, 4},
    [CLUSTER_SIZE] = {NOWHERE, 0x144, 12},
    [CLUSTER_RECIPROCALS] = {NOWHERE, 0x150, 12},
    [CLUSTER_COUNTS] = {NOWHERE, 0x15c, 12},
    [CLUSTER_BLOCKS] = {NOWHERE, 0x188, 4},
};

static uint32_t offset_of(const SassKernel *kernel, Field field) {
    return kernel->architecture == 80 ? fields[field].on_80 : fields[field].on_90;
}

bool is_known_in_driver_bank(const SassKernel *kernel, uint32_t offset) {
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (offset - offset_of(kernel, field) < fields[field].size)
            return true;
    return kernel->parameter_offset && offset >= kernel->parameter_offset;
}

SassBank make_driver_bank(Block *block) {
    const Launch *launch = block->launch;
    const SassKernel *kernel = sass_kernel(launch->kernel);
    const Region *parameters = &kernel->base.parameters;
    uint64_t workspace = launch->grid_workspace;
    const void *values[FIELD_COUNT] = {
        [BLOCK_SIZE] = &launch->shape.block,
        [GRID_SIZE] = &launch->shape.grid,
        [SHARED_WINDOW] = &(uint64_t){window_of(SPACE_SHARED)},
        [LOCAL_WINDOW] = &(uint64_t){local_window()},
        [STACK_POINTER] = &(uint32_t){SASS_STACK_TOP},
        [DYNAMIC_SHARED_BYTES] = &launch->shape.dynamic_shared_bytes,
        [GRID_NUMBER] = &launch->number,
        [ENVIRONMENT] = (uint32_t[]){0, (uint32_t)(workspace >> 32), (uint32_t)workspace},
        [VARIABLE_BANK] = &kernel->program->variable_bank,
        [BANK_ADDRESS] = &(uint64_t){parameters->start - kernel->parameter_offset},
        [PARAMETER_ADDRESS] = &parameters->start,
        [MULTIPROCESSORS] = &(uint32_t){settings()->multiprocessors},
        [MEMORY_DESCRIPTOR] = &(uint64_t){0},
        [IS_CLUSTER] = &(uint32_t){launch->shape.cluster.x != 0},
        [CLUSTER_SIZE] = &(SimDimensions){1, 1, 1},
        [CLUSTER_RECIPROCALS] = (float[]){1, 1, 1},
        [CLUSTER_COUNTS] = &launch->shape.grid,
        [CLUSTER_BLOCKS] = &(uint32_t){1},
    };
    uint32_t size = MAX(kernel->parameter_offset + (uint32_t)parameters->size, DRIVER_BYTES);
    uint8_t *bytes = arena_allocate(&block->arena, size);
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (offset_of(kernel, field) != NOWHERE)
            memcpy(bytes + offset_of(kernel, field), values[field], fields[field].size);
    memcpy(bytes + kernel->parameter_offset, parameters->bytes, parameters->size);
    return (SassBank){bytes, size};
}
