// A thread's local memory, and the limit that a GPU puts on it.
//
// The driver gives a kernel all the stack that ptxas can prove it to need. Where recursion or
// alloca defeats that proof, the thread has only the stack limit, or the kernel's own frame if that
// is more. Our stacks have gaps and hold parameters, so what a GPU would use is counted apart.

#include "ir_tools/ptxsim/device/launch.h"
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/device/uninitialized.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MAIN_STACK = 256 << 20, STACK_GAP_BYTES = 16, RETURN_ADDRESS_BYTES = 8 };

static void *resize(void *bytes, size_t size) {
    void *resized = realloc(bytes, size);
    if (!resized)
        sim_refuse("there is no memory for a thread's stack");
    return resized;
}

static void reserve_stack(Stack *stack, uint32_t top) {
    if (top <= stack->capacity)
        return;
    stack->capacity = 2 * top;
    stack->bytes = resize(stack->bytes, stack->capacity);
    stack->is_variable = resize(stack->is_variable, stack->capacity);
    if (settings()->checks_uninitialized)
        stack->shadow = resize(stack->shadow, stack->capacity);
}

void free_stack(Stack *stack) {
    free(stack->bytes);
    free(stack->is_variable);
    free(stack->shadow);
}

// What the allocas still in force take. Returns and stackrestore only lower the top.
static uint32_t allocated_bytes(Stack *stack) {
    while (stack->allocas.count && LAST(stack->allocas).top > stack->top)
        stack->allocas.count--;
    return stack->allocas.count ? LAST(stack->allocas).total : 0;
}

uint32_t grow_stack(Warp *warp, unsigned lane, uint64_t size, uint32_t alignment,
                    const bool *is_variable) {
    Stack *stack = &warp->stacks[lane];
    allocated_bytes(stack);
    // A kernel's frames are limited apart, by what a GPU would need. This leaves room for our gaps.
    uint32_t limit = warp->block->launch->is_main ? MAX_MAIN_STACK : 8 * SIM_MAX_STACK_BYTES;
    uint32_t start = (uint32_t)align_up(stack->top + STACK_GAP_BYTES, alignment);
    if (size > limit || start + size > limit)
        fault(warp, lane, SIM_STACK_OVERFLOW, "the stack has grown past %u KiB", limit >> 10);
    uint32_t top = start + (uint32_t)size, added = top - stack->top;
    reserve_stack(stack, top);
    memset(stack->is_variable + stack->top, false, start - stack->top);
    if (is_variable)
        memcpy(stack->is_variable + start, is_variable, size);
    else
        memset(stack->is_variable + start, true, size);
    fill_with_noise(stack->bytes + stack->top, added);
    if (stack->shadow)
        start_shadow(stack->bytes + stack->top, stack->shadow + stack->top, added);
    stack->top = top;
    return LOCAL_START + start;
}

// Without a cubin to say, the least that ptxas could use if the variables stay in memory.
static uint32_t frame_size(const Warp *warp, const Code *code) {
    const SimKernel *kernel = &warp->kernel->base;
    if (kernel->frame_sizes.count)
        return (uint32_t)map_get(&kernel->frame_sizes, (uintptr_t)code->function->name).number;
    return code->local_bytes + (code->function->is_kernel ? 0 : RETURN_ADDRESS_BYTES);
}

static void check_stack(Warp *warp, const CallFrame *frame, unsigned lane, uint64_t allocated) {
    uint64_t used = frame->stack_bytes + allocated, limit = sim_stack_limit();
    if (used <= limit || warp->block->launch->is_main)
        return;
    if (used > SIM_MAX_STACK_BYTES)
        fault(warp, lane, SIM_STACK_OVERFLOW, "the stack has grown past %d KiB",
              SIM_MAX_STACK_BYTES >> 10);
    bool is_unbounded = frame->is_recursive || allocated;
    if (is_unbounded && used > frame_size(warp, warp->kernel->codes.items[0]))
        fault(warp, lane, SIM_STACK_OVERFLOW,
              "with %s, the thread needs %lu bytes of stack, and the limit is %lu; raise it with "
              "cudaDeviceSetLimit(cudaLimitStackSize, ...)",
              frame->is_recursive ? "recursion" : "alloca", used, limit);
}

static bool is_running(const Code *code, const CallFrame *frame) {
    while (frame && frame->code != code)
        frame = frame->caller;
    return frame;
}

void count_frame(Warp *warp, CallFrame *frame) {
    const CallFrame *caller = frame->caller;
    frame->stack_bytes = frame_size(warp, frame->code) + (caller ? caller->stack_bytes : 0);
    if (!caller) {
        check_stack(warp, frame, first_lane(frame->lanes), 0);
        return;
    }
    bool is_indirect = !frame->call->call->callee;
    frame->is_recursive = caller->is_recursive || frame->code->is_recursive ||
                          (is_indirect && is_running(frame->code, caller));
    FOR_EACH_LANE(lane, frame->lanes)
        check_stack(warp, frame, lane, allocated_bytes(&warp->stacks[lane]));
}

uint32_t allocate_on_stack(Warp *warp, unsigned lane, uint64_t size, uint32_t alignment) {
    Stack *stack = &warp->stacks[lane];
    uint64_t total = allocated_bytes(stack) + align_up(MIN(size, UINT32_MAX), alignment);
    check_stack(warp, warp->path->frame, lane, total);
    uint32_t address = grow_stack(warp, lane, size, alignment, NULL);
    PUSH(&warp->block->arena, stack->allocas, (Alloca){stack->top, (uint32_t)total});
    return address;
}
