// Copying and filling memory. Every form becomes a box of bytes in one or two sets of rows.
#include "ir_tools/ptxsim/runtime/runtime.h"
#include "ir_tools/ptxsim/timing/model.h"

#include <string.h>

static bool is_empty(Extent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

// The host's view of the box, or null if it does not lie within one allocation.
static char *view(const Rows *rows, Extent extent) {
    unsigned __int128 span = (unsigned __int128)rows->slice_pitch * (extent.depth - 1) +
                             (unsigned __int128)rows->pitch * (extent.height - 1) + extent.width;
    if (span > SIZE_MAX / 2)
        return NULL;
    SimAllocation allocation;
    bool is_allocated = sim_find_allocation(rows->address, &allocation);
    if (rows->must_be_allocated || (is_allocated && allocation.kind != SIM_MEMORY_REGISTERED))
        return sim_host_view(rows->address, span);
    return (char *)rows->address;
}

static char *row(char *box, const Rows *rows, size_t y, size_t z) {
    return box + z * rows->slice_pitch + y * rows->pitch;
}

static void note_written(const Rows *rows, Extent extent) {
    for (size_t z = 0; z < extent.depth; z++)
        for (size_t y = 0; y < extent.height; y++) {
            uint64_t address = rows->address + z * rows->slice_pitch + y * rows->pitch;
            sim_note_written(address, extent.width);
            note_host_write(address, extent.width);
        }
}

Status perform_copy(const Work *work) {
    char *to = view(&work->destination, work->extent), *from = view(&work->source, work->extent);
    if (!to || !from)
        return report(INVALID_VALUE);
    for (size_t z = 0; z < work->extent.depth; z++)
        for (size_t y = 0; y < work->extent.height; y++)
            memmove(row(to, &work->destination, y, z), row(from, &work->source, y, z),
                    work->extent.width);
    note_written(&work->destination, work->extent);
    return SUCCESS;
}

Status perform_fill(const Work *work) {
    char *box = view(&work->destination, work->extent);
    if (!box)
        return report(INVALID_VALUE);
    for (size_t z = 0; z < work->extent.depth; z++)
        for (size_t y = 0; y < work->extent.height; y++) {
            char *bytes = row(box, &work->destination, y, z);
            if (work->fill_size == 1)
                memset(bytes, (int)work->fill_value, work->extent.width);
            else
                for (size_t x = 0; x < work->extent.width; x += work->fill_size)
                    memcpy(bytes + x, &work->fill_value, work->fill_size);
        }
    note_written(&work->destination, work->extent);
    return SUCCESS;
}

static bool fits(size_t start, size_t count, size_t limit) {
    return start <= limit && count <= limit - start;
}

// The position and the extent count bytes along x.
static Status locate(Rows *rows, const CopyEnd *end, Extent extent, bool is_on_device) {
    Position at = end->position;
    if (end->array) {
        const SimImage *image = &end->array->image;
        if (!fits(at.x, extent.width, image->pitch) || !fits(at.y, extent.height, image->height) ||
            !fits(at.z, extent.depth, image->slices))
            return INVALID_VALUE;
        *rows = (Rows){image->address, image->pitch, image->pitch * image->height, true};
    } else {
        const PitchedPointer *memory = &end->memory;
        if (extent.width > memory->pitch && (extent.height > 1 || extent.depth > 1))
            return INVALID_PITCH;
        *rows = (Rows){(uintptr_t)memory->pointer, memory->pitch, memory->pitch * memory->height,
                       is_on_device};
    }
    rows->address += at.z * rows->slice_pitch + at.y * rows->pitch + at.x;
    return SUCCESS;
}

static bool is_valid(const CopyEnd *end) {
    return !end->array || handle_is(ARRAY_HANDLE, end->array);
}

Status prepare_byte_copy(Work *work, const CopyParameters *copy) {
    Direction direction = copy->direction;
    *work = (Work){.kind = is_empty(copy->extent) ? NO_WORK : COPY_WORK, .extent = copy->extent};
    if ((unsigned)direction > INFER_DIRECTION)
        return report(INVALID_DIRECTION);
    if (!is_valid(&copy->source) || !is_valid(&copy->destination))
        return report(INVALID_HANDLE);
    bool to_device = direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE;
    bool from_device = direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
    Status status = locate(&work->destination, &copy->destination, copy->extent, to_device);
    return report(status ? status
                         : locate(&work->source, &copy->source, copy->extent, from_device));
}

Status prepare_copy(Work *work, const CopyParameters *copy) {
    CopyParameters in_bytes = *copy;
    CopyEnd *ends[] = {&in_bytes.source, &in_bytes.destination};
    for (size_t index = 0; index < COUNT_OF(ends); index++)
        if (handle_is(ARRAY_HANDLE, ends[index]->array)) {
            unsigned size = texel_bytes(&ends[index]->array->format);
            ends[index]->position.x *= size;
            in_bytes.extent.width = copy->extent.width * size;
        }
    return prepare_byte_copy(work, &in_bytes);
}

static CopyEnd in_memory(const void *pointer, size_t pitch) {
    return (CopyEnd){.memory = {.pointer = (void *)pointer, .pitch = pitch}};
}

static CopyEnd in_array(const Array *array, size_t x, size_t y) {
    return (CopyEnd){.array = array, .position = {x, y, 0}};
}

CopyParameters linear_copy(void *destination, const void *source, size_t size,
                           Direction direction) {
    return (CopyParameters){
        in_memory(source, size), in_memory(destination, size), {size, 1, 1}, direction};
}

static Status copy_rows(CopyEnd to, CopyEnd from, size_t width, size_t height, Direction direction,
                        Stream *stream) {
    Work work;
    Status status =
        prepare_byte_copy(&work, &(CopyParameters){from, to, {width, height, 1}, direction});
    return status ? status : submit(stream, &work);
}

static Status then_wait(Status status) {
    return status ? status : synchronize();
}

// Linear and pitched memory

ENTRY(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
      size_t width, size_t height, Direction direction, Stream *stream) {
    return copy_rows(in_memory(to, to_pitch), in_memory(from, from_pitch), width, height, direction,
                     stream);
}

ENTRY(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
      size_t height, Direction direction) {
    return then_wait(
        cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, direction, NULL));
}

ENTRY(cudaMemcpyAsync, void *to, const void *from, size_t size, Direction direction,
      Stream *stream) {
    return cudaMemcpy2DAsync(to, size, from, size, size, 1, direction, stream);
}

ENTRY(cudaMemcpy, void *to, const void *from, size_t size, Direction direction) {
    return then_wait(cudaMemcpyAsync(to, from, size, direction, NULL));
}

ENTRY(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device, size_t size,
      Stream *stream) {
    if (to_device || from_device)
        return report(INVALID_DEVICE);
    return cudaMemcpyAsync(to, from, size, DEVICE_TO_DEVICE, stream);
}

ENTRY(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t size) {
    return then_wait(cudaMemcpyPeerAsync(to, to_device, from, from_device, size, NULL));
}

ENTRY(cudaMemcpy3DAsync, const CopyParameters *copy, Stream *stream) {
    Work work;
    Status status = prepare_copy(&work, copy);
    return status ? status : submit(stream, &work);
}

ENTRY(cudaMemcpy3D, const CopyParameters *copy) {
    return then_wait(cudaMemcpy3DAsync(copy, NULL));
}

// Symbols

static Status locate_symbol(void **address, const void *symbol, size_t size, size_t offset) {
    SimVariable variable;
    if (!find_registered_variable(symbol, &variable))
        return report(INVALID_SYMBOL);
    *address = (void *)(variable.address + offset);
    return report(fits(offset, size, variable.size) ? SUCCESS : INVALID_VALUE);
}

ENTRY(cudaMemcpyToSymbolAsync, const void *symbol, const void *from, size_t size, size_t offset,
      Direction direction, Stream *stream) {
    if (direction == HOST_TO_HOST || direction == DEVICE_TO_HOST)
        return report(INVALID_DIRECTION);
    void *to = NULL;
    Status status = locate_symbol(&to, symbol, size, offset);
    return status ? status : cudaMemcpyAsync(to, from, size, direction, stream);
}

ENTRY(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size, size_t offset,
      Direction direction) {
    return then_wait(cudaMemcpyToSymbolAsync(symbol, from, size, offset, direction, NULL));
}

ENTRY(cudaMemcpyFromSymbolAsync, void *to, const void *symbol, size_t size, size_t offset,
      Direction direction, Stream *stream) {
    if (direction == HOST_TO_HOST || direction == HOST_TO_DEVICE)
        return report(INVALID_DIRECTION);
    void *from = NULL;
    Status status = locate_symbol(&from, symbol, size, offset);
    return status ? status : cudaMemcpyAsync(to, from, size, direction, stream);
}

ENTRY(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size, size_t offset,
      Direction direction) {
    return then_wait(cudaMemcpyFromSymbolAsync(to, symbol, size, offset, direction, NULL));
}

// Arrays

ENTRY(cudaMemcpy2DToArrayAsync, const Array *to, size_t x, size_t y, const void *from, size_t pitch,
      size_t width, size_t height, Direction direction, Stream *stream) {
    return copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, direction, stream);
}

ENTRY(cudaMemcpy2DToArray, const Array *to, size_t x, size_t y, const void *from, size_t pitch,
      size_t width, size_t height, Direction direction) {
    return then_wait(
        cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, direction, NULL));
}

ENTRY(cudaMemcpy2DFromArrayAsync, void *to, size_t pitch, const Array *from, size_t x, size_t y,
      size_t width, size_t height, Direction direction, Stream *stream) {
    return copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, direction, stream);
}

ENTRY(cudaMemcpy2DFromArray, void *to, size_t pitch, const Array *from, size_t x, size_t y,
      size_t width, size_t height, Direction direction) {
    return then_wait(
        cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, direction, NULL));
}

ENTRY(cudaMemcpy2DArrayToArray, const Array *to, size_t to_x, size_t to_y, const Array *from,
      size_t from_x, size_t from_y, size_t width, size_t height, Direction direction) {
    return copy_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height,
                     direction, NULL);
}

// The older calls run on from row to row, which have no gaps between them.
static void *array_bytes(const Array *array, size_t x, size_t y) {
    return handle_is(ARRAY_HANDLE, array)
               ? (void *)(array->image.address + y * array->image.pitch + x)
               : NULL;
}

ENTRY(cudaMemcpyToArray, const Array *to, size_t x, size_t y, const void *from, size_t size,
      Direction direction) {
    return cudaMemcpy(array_bytes(to, x, y), from, size, direction);
}

ENTRY(cudaMemcpyToArrayAsync, const Array *to, size_t x, size_t y, const void *from, size_t size,
      Direction direction, Stream *stream) {
    return cudaMemcpyAsync(array_bytes(to, x, y), from, size, direction, stream);
}

ENTRY(cudaMemcpyFromArrayAsync, void *to, const Array *from, size_t x, size_t y, size_t size,
      Direction direction, Stream *stream) {
    return cudaMemcpyAsync(to, array_bytes(from, x, y), size, direction, stream);
}

ENTRY(cudaMemcpyFromArray, void *to, const Array *from, size_t x, size_t y, size_t size,
      Direction direction) {
    return cudaMemcpy(to, array_bytes(from, x, y), size, direction);
}

// Fills

static Status prepare_box_fill(Work *work, PitchedPointer memory, Extent extent, uint32_t value,
                               uint32_t size) {
    *work = (Work){.kind = is_empty(extent) ? NO_WORK : FILL_WORK,
                   .extent = extent,
                   .fill_value = value,
                   .fill_size = size};
    return report(locate(&work->destination, &(CopyEnd){.memory = memory}, extent, true));
}

Status prepare_fill(Work *work, const FillParameters *fill) {
    uint32_t size = fill->element_size;
    if (size != 1 && size != 2 && size != 4)
        return report(INVALID_VALUE);
    PitchedPointer memory = {.pointer = fill->destination, .pitch = fill->pitch};
    return prepare_box_fill(work, memory, (Extent){fill->width * size, fill->height, 1},
                            fill->value, size);
}

ENTRY(cudaMemset3DAsync, PitchedPointer memory, int value, Extent extent, Stream *stream) {
    Work work;
    Status status = prepare_box_fill(&work, memory, extent, value, 1);
    return status ? status : submit(stream, &work);
}

ENTRY(cudaMemset3D, PitchedPointer memory, int value, Extent extent) {
    return cudaMemset3DAsync(memory, value, extent, NULL);
}

ENTRY(cudaMemset2DAsync, void *pointer, size_t pitch, int value, size_t width, size_t height,
      Stream *stream) {
    return cudaMemset3DAsync((PitchedPointer){pointer, pitch, width, height}, value,
                             (Extent){width, height, 1}, stream);
}

ENTRY(cudaMemset2D, void *pointer, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset2DAsync(pointer, pitch, value, width, height, NULL);
}

ENTRY(cudaMemsetAsync, void *pointer, int value, size_t size, Stream *stream) {
    return cudaMemset2DAsync(pointer, size, value, size, 1, stream);
}

ENTRY(cudaMemset, void *pointer, int value, size_t size) {
    return cudaMemsetAsync(pointer, value, size, NULL);
}
