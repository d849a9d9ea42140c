#include "ir_tools/ptxsim/device/block.h"

#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/device/settings.h"

#include <stdlib.h>
#include <string.h>

static SimDimensions unflatten(uint64_t number, SimDimensions size) {
    return (SimDimensions){(uint32_t)(number % size.x), (uint32_t)(number / size.x % size.y),
                           (uint32_t)(number / size.x / size.y)};
}

SimDimensions thread_index(const Warp *warp, unsigned lane) {
    SimDimensions size = warp->block->launch->shape.block;
    uint32_t number = warp->index * SIM_WARP_SIZE + lane;
    return number < size.x ? (SimDimensions){number, 0, 0} : unflatten(number, size);
}

void *allocate_or_refuse(size_t size) {
    void *bytes = calloc(1, size);
    if (!bytes)
        sim_refuse("the host is out of memory");
    return bytes;
}

Block *make_block(Launch *launch) {
    Block *block = allocate_or_refuse(sizeof(Block) + launch->warp_count * sizeof(Warp));
    block->launch = launch;
    block->shared = allocate_or_refuse(shared_span(block));
    for (uint32_t index = 0; index < launch->warp_count; index++) {
        block->warps[index].block = block;
        block->warps[index].index = index;
    }
    return block;
}

static void start_warp(Warp *warp, Code *code) {
    const Launch *launch = warp->block->launch;
    Lanes lanes = (Lanes)low_mask(launch->thread_count - warp->index * SIM_WARP_SIZE);
    FOR_EACH_LANE(lane, lanes)
        warp->stacks[lane].top = warp->copies[lane].pending.count = 0;
    warp->path = NULL;
    warp->path_count = 0;
    Frame *frame = enter_function(warp, code, lanes);
    warp->live = lanes;
    warp->paths[warp->path_count++] = (Path){frame, code->instructions.items, .lanes = lanes};
    fill_with_noise(&warp->carries, sizeof warp->carries);
    if (!code->function->is_kernel)
        for (uint32_t index = 0; index < code->parameters.count; index++)
            memcpy(passed_bytes(warp, frame, &code->parameters.items[index], 0),
                   launch->shape.arguments[index], code->parameters.items[index].size);
}

void start_block(Block *block, uint64_t number) {
    const Launch *launch = block->launch;
    SimKernel *kernel = launch->kernel;
    Code *code = code_of(kernel, kernel->function);
    block->number = number;
    block->index = unflatten(number, launch->shape.grid);
    block->live_warps = (uint32_t)low_mask(launch->warp_count);
    memset(block->barriers, 0, sizeof block->barriers);
    if (settings()->checks_races)
        reset_races(block);
    fill_with_noise(block->shared, kernel->shared_end);
    // Cooperative groups count on finding the barriers there cleared.
    memset(block->shared + RESERVED_SHARED_START, 0, RESERVED_SHARED_BYTES);
    fill_with_noise(block->shared + DYNAMIC_SHARED_START, launch->shape.dynamic_shared_bytes);
    for (uint32_t index = 0; index < launch->warp_count; index++)
        start_warp(&block->warps[index], code);
}

void free_block(Block *block) {
    for (Warp *warp = block->warps; warp < block->warps + block->launch->warp_count; warp++) {
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
            if (path->lanes)
                release_frames(warp, path->frame, path->lanes);
        for (unsigned lane = 0; lane < SIM_WARP_SIZE; lane++) {
            free(warp->stacks[lane].bytes);
            free(warp->stacks[lane].is_variable);
        }
    }
    arena_release(&block->arena);
    free(block->races);
    free(block->shared);
    free(block);
}

static uint64_t hash_path(uint64_t hash, const Warp *warp, const Path *path) {
    hash = hash_mix(hash_mix(hash, (uintptr_t)path->next), pair_key(path->lanes, path->state));
    hash = hash_mix(hash, warp->carries);
    for (Frame *frame = path->frame; frame; frame = frame->caller)
        for (uint32_t number = 0; number < frame->code->row_count; number++)
            FOR_EACH_LANE(lane, path->lanes)
                hash = hash_mix(hash, fixed_row(warp, frame, number)[lane]);
    FOR_EACH_LANE(lane, path->lanes)
        for (uint32_t offset = 0; offset < warp->stacks[lane].top; offset++)
            hash = hash_mix(hash, warp->stacks[lane].bytes[offset]);
    return hash;
}

uint64_t hash_block(uint64_t hash, const Block *block) {
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->warp_count; warp++)
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
            if (path->lanes)
                hash = hash_path(hash, warp, path);
    return hash;
}
