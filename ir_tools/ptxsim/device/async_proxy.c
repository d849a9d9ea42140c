// A block keeps a second copy of its shared memory, as the async proxy sees it. A fence brings the
// copy up to date, and a read through the proxy compares the two. Any thread's fence counts for all
// the stores that came before it, which can miss a fence but never asks for one too many.

#include "ir_tools/ptxsim/device/async_proxy.h"

#include "ir_tools/ptxsim/device/findings.h"

#include <string.h>

void fence_async_proxy(Block *block) {
    const SimKernel *kernel = block->launch->kernel;
    if (!kernel->uses_async_proxy)
        return;
    if (!block->proxy_view)
        block->proxy_view = arena_take(&block->arena, SHARED_BYTES);
    FOR_EACH(region, kernel->shared_regions) {
        uint32_t offset = (uint32_t)(*region)->start;
        memcpy(block->proxy_view + offset, block->shared + offset, (*region)->size);
    }
}

void write_through_proxy(Block *block, uint8_t *bytes, const void *data, unsigned size) {
    memmove(bytes, data, size);
    if (block->proxy_view)
        memcpy(block->proxy_view + (bytes - block->shared), bytes, size);
}

bool lacks_proxy_fence(const Block *block, const uint8_t *bytes, unsigned size) {
    return block->proxy_view &&
           memcmp(block->proxy_view + (bytes - block->shared), bytes, size) != 0;
}

void report_missing_proxy_fence(Thread thread, const uint8_t *bytes) {
    report_finding(thread, FINDING_ASYNC, NULL,
                   "no fence.proxy.async separates this read of shared address 0x%tx from a "
                   "thread's store to it",
                   bytes - thread.block->shared);
}

uint8_t *locate_async(const Attempt *attempt) {
    uint64_t generic = checked_address(attempt);
    if (space_of(generic) == SPACE_LOCAL)
        refuse_access(attempt, SIM_WRONG_SPACE, "the address belongs to local memory");
    Region *region = NULL;
    return locate_in_memory(attempt, generic, &region);
}
