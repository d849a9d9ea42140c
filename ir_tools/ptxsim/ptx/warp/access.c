// An address operand remembers the region that it last used, so most accesses need only compare
// with that region's bounds. All the other checks happen when the region changes.

#include "ir_tools/ptxsim/ptx/warp/access.h"

#include "ir_tools/ptxsim/device/races.h"
#include "ir_tools/ptxsim/ptx/instructions/lanewise.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Warp *warp;
    unsigned lane;
    Space space;
    uint64_t address; // As the instruction has it.
    Request request;
} Attempt;

static _Noreturn void refuse_access(const Attempt *attempt, SimFault kind, const char *reason) {
    static const char *const verbs[] = {"read", "read", "write", "atomic update"};
    fault(attempt->warp, attempt->lane, kind, "%s of %u byte%s at %s address 0x%lx: %s",
          verbs[attempt->request.kind], attempt->request.size,
          attempt->request.size == 1 ? "" : "s", space_name(attempt->space), attempt->address,
          reason);
}

static Space space_of_offset(uint64_t offset) {
    return offset < CONST_START      ? SPACE_SHARED
           : offset < PARAM_START    ? SPACE_CONST
           : offset < LOCAL_START    ? SPACE_PARAM
           : offset < FUNCTION_START ? SPACE_LOCAL
                                     : SPACE_GLOBAL;
}

static _Noreturn void refuse_space(const Attempt *attempt, Space actual) {
    refuse_access(attempt, SIM_WRONG_SPACE,
                  arena_format(&sim_arena, "the address belongs to %s memory", space_name(actual)));
}

static uint64_t generic_address(const Attempt *attempt) {
    uint64_t address = attempt->address;
    if (attempt->space <= SPACE_GLOBAL) {
        Space actual = space_of(address);
        // The manual has the window of kernel parameters inside the global one.
        if (attempt->space == SPACE_GLOBAL && actual != SPACE_GLOBAL && actual != SPACE_PARAM)
            refuse_space(attempt, actual);
        if (actual != SPACE_GLOBAL && space_of_offset((uint32_t)address) != actual)
            refuse_access(attempt, SIM_WRONG_SPACE, "cvta was given an address of another space");
        return address;
    }
    // Hardware drops the upper half, where 32-bit arithmetic may have left a carry or a sign.
    if ((int64_t)address >> 32 > 1 || (int64_t)address >> 32 < -1)
        refuse_access(attempt, SIM_WRONG_SPACE,
                      "it is a generic address, or cvta.to was given one of another space");
    Space actual = space_of_offset((uint32_t)address);
    // A function's parameters are in its frame.
    bool is_function_parameter = attempt->space == SPACE_PARAM && actual == SPACE_LOCAL;
    if (actual != attempt->space && actual != SPACE_GLOBAL && !is_function_parameter)
        refuse_space(attempt, actual);
    return window_of(is_function_parameter ? SPACE_LOCAL : attempt->space) + (uint32_t)address;
}

static uint64_t distance(const Region *region, uint64_t generic) {
    if (generic < region->start)
        return region->start - generic;
    return generic - region->start < region->size ? 0 : generic - region->start - region->size + 1;
}

// The region that holds the address, or else one nearby, or else null.
static Region *closest_region(SimKernel *kernel, uint64_t generic) {
    if (space_of(generic) == SPACE_PARAM)
        return &kernel->parameters;
    if (space_of(generic) != SPACE_SHARED) {
        Region *region = region_at(generic);
        return region ? region : region_near(generic);
    }
    Region *closest = &kernel->dynamic_shared;
    FOR_EACH(region, kernel->shared_regions)
        if (distance(*region, generic) < distance(closest, generic))
            closest = *region;
    return closest;
}

static inline bool holds(const Region *region, uint64_t generic, unsigned size) {
    return generic - region->start < region->size && generic - region->start + size <= region->size;
}

static Region *checked_region(const Attempt *attempt, uint64_t generic) {
    Region *region = closest_region(attempt->warp->block->launch->kernel, generic);
    if (!region)
        refuse_access(attempt, SIM_ILLEGAL_ADDRESS, "nothing is allocated there");
    if (!holds(region, generic, attempt->request.size))
        refuse_access(attempt, SIM_ILLEGAL_ADDRESS,
                      arena_format(&sim_arena, "out of bounds, at offset %ld of %s (%lu bytes)",
                                   (int64_t)(generic - region->start),
                                   region->name ? region->name : "an allocation", region->size));
    if (attempt->request.kind >= ACCESS_WRITE && region->space >= SPACE_CONST)
        refuse_access(attempt, SIM_ILLEGAL_ADDRESS, "that memory is read-only");
    return region;
}

static inline uint8_t *region_bytes(const Warp *warp, const Region *region) {
    return region->space == SPACE_SHARED ? warp->block->shared + (uint32_t)region->start
                                         : region->bytes;
}

// A mark is a launch's epoch, doubled, plus one for a write. Older marks then need no clearing.
static void start_marking(Region *region, uint64_t launch) {
    enum { LAST_EPOCH = 127 };
    if (!region->marks || region->epoch == LAST_EPOCH) {
        free(region->marks);
        region->epoch = 0;
        region->marks = allocate_or_refuse(region->size);
    }
    region->epoch++;
    region->marked_launch = launch;
}

static const char noncoherent_clash[] =
    "this launch both writes those bytes and reads them with ld.global.nc";

// Returns false on a clash.
static inline bool mark_bytes(const Launch *launch, Region *region, uint64_t offset,
                              Request request) {
    if (region->marked_launch != launch->number)
        start_marking(region, launch->number);
    uint8_t mark = (uint8_t)(2 * region->epoch + (request.kind >= ACCESS_WRITE));
    bool clashes = false;
    uint8_t *byte = region->marks + offset, *end = byte + request.size;
    // Most words are marked as a whole, so their first byte speaks for them.
    for (uint32_t word; end - byte >= 4; byte += 4) {
        memcpy(&word, byte, sizeof word);
        if (word != *byte * 0x01010101u)
            break;
        clashes |= *byte == (mark ^ 1);
        memset(byte, mark, sizeof word);
    }
    for (; byte < end; byte++) {
        clashes |= *byte == (mark ^ 1);
        *byte = mark;
    }
    return !clashes;
}

static inline bool needs_marks(const Launch *launch, const Region *region, Request request) {
    return request.kind != ACCESS_READ && launch->kernel->has_noncoherent_loads &&
           region->space == SPACE_GLOBAL;
}

static inline bool is_on_stack(const Stack *stack, uint64_t offset, unsigned size) {
    return offset < stack->top && offset + size <= stack->top && stack->is_variable[offset] &&
           stack->is_variable[offset + size - 1];
}

static uint8_t *locate_on_stack(const Attempt *attempt, uint32_t offset) {
    const Stack *stack = &attempt->warp->stacks[attempt->lane];
    if (!is_on_stack(stack, offset, attempt->request.size))
        refuse_access(attempt, SIM_ILLEGAL_ADDRESS,
                      "out of bounds: it is in none of the thread's local variables");
    if (attempt->request.kind == ACCESS_ATOMIC)
        refuse_space(attempt, SPACE_LOCAL);
    return stack->bytes + offset;
}

static uint8_t *locate_checked(const Attempt *attempt, Region **remembered) {
    Launch *launch = attempt->warp->block->launch;
    uint64_t generic = generic_address(attempt);
    if (generic & (attempt->request.alignment - 1))
        refuse_access(
            attempt, SIM_MISALIGNED_ADDRESS,
            arena_format(&sim_arena, "it needs a multiple of %u", attempt->request.alignment));
    if (space_of(generic) == SPACE_LOCAL)
        return locate_on_stack(attempt, (uint32_t)generic - LOCAL_START);
    Region *region = *remembered = checked_region(attempt, generic);
    launch->has_stored |= attempt->request.kind == ACCESS_WRITE;
    if (needs_marks(launch, region, attempt->request) &&
        !mark_bytes(launch, region, generic - region->start, attempt->request))
        refuse_access(attempt, SIM_ILLEGAL_ADDRESS, noncoherent_clash);
    return region_bytes(attempt->warp, region) + (generic - region->start);
}

uint8_t *locate(Warp *warp, unsigned lane, Space space, uint64_t address, Request request) {
    Region *region;
    uint8_t *bytes = locate_checked(&(Attempt){warp, lane, space, address, request}, &region);
    if (request.kind == ACCESS_READ)
        note_read(warp, lane, bytes, request.size);
    return bytes;
}

void write_bytes(Warp *warp, unsigned lane, uint8_t *bytes, const void *data, unsigned size) {
    note_write(warp, lane, bytes, data, size);
    memmove(bytes, data, size);
}

// This and locate_in_region return the lanes that they could not place.
static Lanes locate_on_stacks(const Warp *warp, const Address *address, Lanes lanes,
                              Request request, uint8_t **bytes) {
    const uint64_t *bases = row_in(warp->registers, address->base);
    uint64_t start = LOCAL_START + window_of(SPACE_LOCAL) - window_of(address->space);
    FOR_EACH_LANE(lane, lanes) {
        const Stack *stack = &warp->stacks[lane];
        uint64_t offset = ((bases[lane] + address->offset) & address->mask) - start;
        if (!is_on_stack(stack, offset, request.size) || offset & (request.alignment - 1))
            return lane_rest;
        bytes[lane] = stack->bytes + offset;
    }
    return 0;
}

// Without branches, so that it vectorizes. An offset out of range sets the top bit of `outside`.
ALSO_FOR("avx2")
static bool locate_whole_warp(const uint64_t *restrict bases, const Address *address,
                              uint64_t start, uint64_t last, uint64_t alignment, uintptr_t contents,
                              uint8_t **restrict bytes) {
    uint64_t displacement = address->offset, mask = address->mask, outside = 0, values = 0;
    for (unsigned lane = 0; lane < SIM_WARP_SIZE; lane++) {
        uint64_t value = (bases[lane] + displacement) & mask, offset = value - start;
        outside |= offset | (last - offset);
        values |= value;
        bytes[lane] = (uint8_t *)(contents + offset);
    }
    return !(outside >> 63) && !(values & (alignment - 1));
}

static Lanes locate_in_region(Warp *warp, const Address *address, Lanes lanes, Request request,
                              uint8_t **bytes) {
    Region *region = address->region;
    if (region->size < request.size)
        return lanes;
    Launch *launch = warp->block->launch;
    const uint64_t *bases = row_in(warp->registers, address->base);
    uint64_t start = region->start - window_of(address->space), last = region->size - request.size;
    uint64_t displacement = address->offset, mask = address->mask;
    uint8_t *contents = region_bytes(warp, region);
    bool is_marked = needs_marks(launch, region, request);
    launch->has_stored |= request.kind == ACCESS_WRITE;
    if (lanes == ALL_LANES && !is_marked &&
        locate_whole_warp(bases, address, start, last, request.alignment, (uintptr_t)contents,
                          bytes))
        return 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t value = (bases[lane] + displacement) & mask;
        if (value - start > last || value & (request.alignment - 1))
            return lane_rest;
        if (is_marked && !mark_bytes(launch, region, value - start, request))
            refuse_access(&(Attempt){warp, lane, address->space, value, request},
                          SIM_ILLEGAL_ADDRESS, noncoherent_clash);
        bytes[lane] = contents + (value - start);
    }
    return 0;
}

void locate_lanes(Warp *warp, Address *address, Lanes lanes, Request request, uint8_t **bytes) {
    bool may_be_local = address->space == SPACE_LOCAL ||
                        (address->space == SPACE_GENERIC && request.kind != ACCESS_ATOMIC);
    for (;;) {
        if (may_be_local && !(lanes = locate_on_stacks(warp, address, lanes, request, bytes)))
            return;
        if (!(lanes = locate_in_region(warp, address, lanes, request, bytes)))
            return;
        unsigned lane = first_lane(lanes);
        Attempt attempt = {warp, lane, address->space, address_in_lane(warp, address, lane),
                           request};
        bytes[lane] = locate_checked(&attempt, &address->region);
        lanes &= lanes - 1;
    }
}

const char *locate_string(Warp *warp, unsigned lane, uint64_t address, size_t limit) {
    Request byte = {1, 1, ACCESS_READ};
    for (size_t length = 0; length < limit; length++)
        if (!*locate(warp, lane, SPACE_GENERIC, address + length, byte))
            break;
    return limit ? (const char *)locate(warp, lane, SPACE_GENERIC, address, byte) : "";
}
