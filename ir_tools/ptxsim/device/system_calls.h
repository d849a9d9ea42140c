// The functions that the driver gives every kernel: vprintf, malloc, free and __assertfail.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

enum { MAX_DRIVER_ARGUMENTS = 5 };

typedef struct {
    const char *name;
    uint32_t argument_count;
    uint64_t (*run)(Thread thread, const uint64_t *arguments);
} DriverCall;

// Null for any other name.
const DriverCall *find_driver_call(const char *name);

uint64_t call_free(Thread thread, const uint64_t *arguments);

// printf.c

// Returns what vprintf does.
int device_printf(Thread thread, uint64_t format, uint64_t arguments);

// A string at a generic address, checked up to its NUL or to `limit` bytes.
const char *locate_string(Thread thread, uint64_t address, size_t limit);
