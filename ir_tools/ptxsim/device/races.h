// The check for races in shared and global memory. These do nothing unless it is on.
#pragma once

#include "ir_tools/ptxsim/device/clocks.h"

void end_race_check(void); // Of the launch.

// For accesses that are neither atomic nor volatile, to any memory but local. A write is recorded
// before it is made.
void record_read(Thread thread, const uint8_t *bytes, unsigned size);
void record_write(Thread thread, const uint8_t *bytes, const void *data, unsigned size);

// A read that no later write needs to be ordered after.
void check_after_write(Thread thread, const uint8_t *bytes, unsigned size);

// Asynchronous accesses to shared memory. A read takes an aligned chunk of 16 bytes.
void begin_async_read(Thread thread, const uint8_t *chunk);
void end_async_read(Thread waiter, const uint8_t *chunk);
void begin_async_write(Thread thread, const uint8_t *bytes, unsigned size);
void end_async_write(Thread waiter, const uint8_t *bytes, unsigned size);

// The bytes are freed, and may soon serve another allocation.
void forget_accesses(const uint8_t *bytes, uint64_t size);
