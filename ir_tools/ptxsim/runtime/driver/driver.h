// The driver API, from NVIDIA's published reference. Most of its calls are the runtime's under
// another name, with no implicit context and with other names for their statuses.
#pragma once

#include "ir_tools/ptxsim/runtime/driver/abi.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

// Each makes the call if its condition holds, and gives the status as the driver API numbers it.
#define AFTER_INIT(call) leave_driver(enter_driver(false) ?: (call))
#define IN_CONTEXT(call) leave_driver(enter_driver(true) ?: (call))

Status enter_driver(bool needs_context);
Status leave_driver(Status status);

// Stores a result where the program asked for it.
#define ANSWER(pointer, value) ((pointer) ? (*(pointer) = (value), SUCCESS) : INVALID_VALUE)

// The status of a call that needs a valid device, and otherwise the call's.
#define ON_DEVICE(device, call) AFTER_INIT((device) ? INVALID_DEVICE : (call))

// copies.c
Status prepare_box_copy(Work *work, const BoxCopy *copy);

// entry_points.c. The function is null if that version of CUDA has none of the name.
Status find_entry_point(const char *name, void **function, int version, uint64_t flags,
                        LookupOutcome *outcome);

// textures.c
ChannelFormat channels_of(TexelFormat texel);

// virtual_memory.c

typedef struct {
    uint64_t address, size;
    Protection protection;
    uint64_t reservation, reservation_size, memory_id;
} MappingInfo;

bool find_mapping(uint64_t address, MappingInfo *info);
