// Allocating device, pinned and managed memory, and asking about pointers and symbols.
#include "common/support/map.h"
#include "common/support/vector.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

static VECTOR(uint64_t) addresses; // Of every allocation since the last reset, freed ones too.
static Map host_flags;
static size_t device_bytes_in_use;

Status allocate(void **pointer, SimMemoryKind kind, size_t size) {
    SERIALIZE();
    if (!pointer || device_fault)
        return report(pointer ? device_fault : INVALID_VALUE);
    *pointer = NULL;
    if (!size)
        return SUCCESS;
    bool fits = kind != SIM_MEMORY_DEVICE || size <= DEVICE_MEMORY_BYTES - device_bytes_in_use;
    uint64_t address = fits ? sim_allocate(kind, size) : 0;
    if (!address)
        return report(OUT_OF_MEMORY);
    if (kind == SIM_MEMORY_DEVICE)
        device_bytes_in_use += size;
    PUSH(&runtime_arena, addresses, address);
    *pointer = (void *)address;
    return SUCCESS;
}

static bool is_memory_of_kind(const void *pointer, SimMemoryKind kind) {
    SERIALIZE();
    SimAllocation allocation;
    return sim_find_allocation((uintptr_t)pointer, &allocation) && allocation.kind == kind;
}

Status release(const void *pointer) {
    SERIALIZE();
    SimAllocation allocation;
    if (!sim_find_allocation((uintptr_t)pointer, &allocation) || !sim_free((uintptr_t)pointer))
        return report(INVALID_VALUE);
    if (allocation.kind == SIM_MEMORY_DEVICE)
        device_bytes_in_use -= allocation.size;
    return synchronize();
}

void release_all_memory(void) {
    FOR_EACH(address, addresses)
        sim_free(*address);
    addresses.count = 0;
    device_bytes_in_use = 0;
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

// Stream-ordered allocation. The one pool keeps nothing back, so it has nothing to tune.

static void refuse_capture(Stream *stream) {
    if (is_capturing(stream))
        sim_refuse("the program allocates or frees memory in a graph. That needs a GPU");
}

ENTRY(cudaMallocAsync, void **pointer, size_t size, Stream *stream) {
    refuse_capture(stream);
    return cudaMalloc(pointer, size);
}

ENTRY(cudaFreeAsync, void *pointer, Stream *stream) {
    refuse_capture(stream);
    return cudaFree(pointer);
}

ENTRY(cudaMallocFromPoolAsync, void **pointer, size_t size, const void *pool, Stream *stream) {
    return pool == &addresses ? cudaMallocAsync(pointer, size, stream) : report(INVALID_VALUE);
}

ENTRY(cudaDeviceGetDefaultMemPool, void **pool, int device) {
    *pool = &addresses;
    return report(device ? INVALID_DEVICE : SUCCESS);
}

ENTRY(cudaDeviceGetMemPool, void **pool, int device) {
    return cudaDeviceGetDefaultMemPool(pool, device);
}

ENTRY(cudaMemPoolSetAttribute, const void *pool) {
    return report(pool == &addresses ? SUCCESS : INVALID_VALUE);
}

ENTRY(cudaMemPoolTrimTo, const void *pool) {
    return cudaMemPoolSetAttribute(pool);
}

// Pinned memory, which kernels reach at the host's own address.

ENTRY(cudaHostAlloc, void **pointer, size_t size, unsigned flags) {
    SERIALIZE();
    Status status = allocate(pointer, SIM_MEMORY_HOST, size);
    if (!status)
        map_at(&runtime_arena, &host_flags, (uintptr_t)*pointer)->number = flags;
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
    *flags = map_get(&host_flags, allocation.address).number;
    return SUCCESS;
}

ENTRY(cudaHostRegister, void *pointer, size_t size) {
    SERIALIZE();
    if (!pointer || !size)
        return report(INVALID_VALUE);
    if (!sim_register_host(pointer, size))
        return report(ALREADY_REGISTERED);
    PUSH(&runtime_arena, addresses, (uintptr_t)pointer);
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
