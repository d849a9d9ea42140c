// The functions that a module may call without defining them.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// Runs a call of vprintf, malloc and the like. False for any other name.
bool run_system_call(Warp *warp, const Call *call, Name name, Lanes lanes);

typedef struct {
    const char *name;
    uint32_t argument_count;
    uint64_t (*run)(Warp *warp, unsigned lane, const uint64_t *arguments);
} SystemCall;

// A structure of 12 bytes takes two arguments' places.
enum { MAX_SYSTEM_ARGUMENTS = 12 };

// device_runtime.c: the functions that a kernel launches kernels with. They end with an empty row.
extern const SystemCall device_runtime_calls[];
