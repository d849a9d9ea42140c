// Allocating device, pinned and managed memory, and asking about pointers and symbols.
#include "common/support/map.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

static Map records; // By the start of each live allocation.
static size_t device_bytes_in_use;

bool take_device_bytes(size_t size) {
    if (size > DEVICE_MEMORY_BYTES - device_bytes_in_use)
        return false;
    device_bytes_in_use += size;
    return true;
}

void return_device_bytes(size_t size) {
    device_bytes_in_use -= size;
}

AllocationRecord *allocation_record(uint64_t start) {
    return map_get(&records, start).pointer;
}

static void add_record(uint64_t start) {
    static uint64_t last_id;
    AllocationRecord *record = NEW(&runtime_arena, AllocationRecord);
    *record = (AllocationRecord){.context = current_context(), .id = ++last_id};
    map_at(&runtime_arena, &records, start)->pointer = record;
    PUSH(&runtime_arena, record->context->allocations, start);
}

Status allocate(void **pointer, SimMemoryKind kind, size_t size) {
    SERIALIZE();
    if (!pointer || device_fault)
        return report(pointer ? device_fault : INVALID_VALUE);
    *pointer = NULL;
    if (!size)
        return SUCCESS;
    size_t device_bytes = kind == SIM_MEMORY_DEVICE ? size : 0;
    if (!take_device_bytes(device_bytes))
        return report(OUT_OF_MEMORY);
    uint64_t address = sim_allocate(kind, size);
    if (!address) {
        return_device_bytes(device_bytes);
        return report(OUT_OF_MEMORY);
    }
    add_record(address);
    *pointer = (void *)address;
    return SUCCESS;
}

static bool is_memory_of_kind(const void *pointer, SimMemoryKind kind) {
    SERIALIZE();
    SimAllocation allocation;
    return sim_find_allocation((uintptr_t)pointer, &allocation) && allocation.kind == kind;
}

static void free_allocation(uint64_t start) {
    SimAllocation allocation;
    sim_find_allocation(start, &allocation);
    if (allocation.kind == SIM_MEMORY_DEVICE)
        return_device_bytes(allocation.size);
    if (allocation_record(start)->pool)
        return_to_pool(allocation_record(start)->pool, allocation.size);
    map_at(&runtime_arena, &records, start)->pointer = NULL;
    sim_free(start);
}

Status release(const void *pointer) {
    SERIALIZE();
    if (!allocation_record((uintptr_t)pointer))
        return report(INVALID_VALUE);
    free_allocation((uintptr_t)pointer);
    return synchronize();
}

// The list has freed allocations too, whose host addresses may be another's by now.
void release_memory_of(Context *context) {
    FOR_EACH(start, context->allocations)
        if (allocation_record(*start) && allocation_record(*start)->context == context)
            free_allocation(*start);
    context->allocations.count = 0;
}

ENTRY(cudaMalloc, void **pointer, size_t size) {
    return allocate(pointer, SIM_MEMORY_DEVICE, size);
}

ENTRY(cudaMallocManaged, void **pointer, size_t size) {
    return allocate(pointer, SIM_MEMORY_MANAGED, size);
}

ENTRY(cudaMalloc3D, PitchedPointer *memory, Extent extent) {
    *memory = (PitchedPointer){NULL, align_up(extent.width, PITCH_ALIGNMENT), extent.width,
                               extent.height};
    size_t size;
    if (memory->pitch < extent.width ||
        __builtin_mul_overflow(memory->pitch, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return report(OUT_OF_MEMORY);
    return cudaMalloc(&memory->pointer, size);
}

ENTRY(cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height) {
    PitchedPointer memory;
    Status status = cudaMalloc3D(&memory, (Extent){width, height, 1});
    *pointer = memory.pointer;
    *pitch = memory.pitch;
    return status;
}

ENTRY(cudaFree, void *pointer) {
    if (is_memory_of_kind(pointer, SIM_MEMORY_HOST) ||
        is_memory_of_kind(pointer, SIM_MEMORY_REGISTERED))
        return report(INVALID_VALUE);
    return pointer ? release(pointer) : synchronize();
}

ENTRY(cudaMemGetInfo, size_t *available, size_t *total) {
    SERIALIZE();
    *available = DEVICE_MEMORY_BYTES - device_bytes_in_use;
    *total = DEVICE_MEMORY_BYTES;
    return SUCCESS;
}

// Pinned memory, which kernels reach at the host's own address.

ENTRY(cudaHostAlloc, void **pointer, size_t size, unsigned flags) {
    SERIALIZE();
    Status status = allocate(pointer, SIM_MEMORY_HOST, size);
    if (!status && size)
        allocation_record((uintptr_t)*pointer)->host_flags = flags;
    return status;
}

ENTRY(cudaMallocHost, void **pointer, size_t size) {
    return cudaHostAlloc(pointer, size, 0);
}

ENTRY(cudaFreeHost, void *pointer) {
    if (!pointer)
        return SUCCESS;
    return is_memory_of_kind(pointer, SIM_MEMORY_HOST) ? release(pointer) : report(INVALID_VALUE);
}

ENTRY(cudaHostGetFlags, unsigned *flags, const void *pointer) {
    SERIALIZE();
    SimAllocation allocation;
    if (!sim_find_allocation((uintptr_t)pointer, &allocation) || allocation.kind != SIM_MEMORY_HOST)
        return report(INVALID_VALUE);
    *flags = allocation_record(allocation.address)->host_flags;
    return SUCCESS;
}

ENTRY(cudaHostRegister, void *pointer, size_t size) {
    SERIALIZE();
    if (!pointer || !size)
        return report(INVALID_VALUE);
    if (!sim_register_host(pointer, size))
        return report(ALREADY_REGISTERED);
    add_record((uintptr_t)pointer);
    return SUCCESS;
}

ENTRY(cudaHostUnregister, void *pointer) {
    return is_memory_of_kind(pointer, SIM_MEMORY_REGISTERED) ? release(pointer)
                                                             : report(NOT_REGISTERED);
}

ENTRY(cudaHostGetDevicePointer, void **device_pointer, void *pointer) {
    if (!is_memory_of_kind(pointer, SIM_MEMORY_HOST) &&
        !is_memory_of_kind(pointer, SIM_MEMORY_REGISTERED))
        return report(INVALID_VALUE);
    *device_pointer = pointer;
    return SUCCESS;
}

// Managed memory is in one place, so advice on where to keep it changes nothing.

ENTRY(cudaMemAdvise, const void *pointer, size_t size) {
    SERIALIZE();
    return report(sim_host_view((uintptr_t)pointer, size) ? SUCCESS : INVALID_VALUE);
}

ENTRY(cudaMemPrefetchAsync, const void *pointer, size_t size) {
    return cudaMemAdvise(pointer, size);
}

ENTRY(cudaStreamAttachMemAsync, Stream *stream, const void *pointer, size_t size) {
    (void)stream;
    return cudaMemAdvise(pointer, MAX(size, 1));
}

// Queries

ENTRY(cudaPointerGetAttributes, PointerAttributes *attributes, const void *pointer) {
    SERIALIZE();
    SimAllocation allocation;
    if (!sim_find_allocation((uintptr_t)pointer, &allocation))
        *attributes = (PointerAttributes){UNREGISTERED_MEMORY, -2, NULL, pointer};
    else if (allocation.kind == SIM_MEMORY_DEVICE)
        *attributes = (PointerAttributes){DEVICE_MEMORY, 0, pointer, NULL};
    else if (allocation.kind == SIM_MEMORY_MANAGED)
        *attributes = (PointerAttributes){MANAGED_MEMORY, 0, pointer, pointer};
    else
        *attributes = (PointerAttributes){HOST_MEMORY, 0, pointer, pointer};
    return SUCCESS;
}

ENTRY(cudaGetSymbolAddress, void **address, const void *symbol) {
    SimVariable variable;
    if (!find_registered_variable(symbol, &variable))
        return report(INVALID_SYMBOL);
    *address = (void *)variable.address;
    return SUCCESS;
}

ENTRY(cudaGetSymbolSize, size_t *size, const void *symbol) {
    SimVariable variable;
    if (!find_registered_variable(symbol, &variable))
        return report(INVALID_SYMBOL);
    *size = variable.size;
    return SUCCESS;
}

ALSO_KNOWN_AS(cudaMemAdvise_v2, cudaMemAdvise);
ALSO_KNOWN_AS(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync);
