// The async proxy: the way by which bulk copies and wgmma reach shared memory. It sees what threads
// stored only once fence.proxy.async has run.
#pragma once

#include "ir_tools/ptxsim/device/access.h"

// These do nothing unless the kernel uses the proxy.
void fence_async_proxy(Block *block);
void write_through_proxy(Block *block, uint8_t *bytes, const void *data, unsigned size);

// Whether a thread has changed those bytes of its block since the last fence.
bool lacks_proxy_fence(const Block *block, const uint8_t *bytes, unsigned size);
void report_missing_proxy_fence(Thread thread, const uint8_t *bytes);

// The bytes of an asynchronous access, which cannot be local. The race check is not told.
uint8_t *locate_async(const Attempt *attempt);
