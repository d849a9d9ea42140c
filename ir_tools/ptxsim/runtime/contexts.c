// Contexts. Each thread has a stack of them, which the driver API manages by hand. The runtime uses
// the top one, or else makes the device's primary context current.
#include "ir_tools/ptxsim/runtime/runtime.h"

bool is_driver_initialized;
Context primary_context;

static _Thread_local VECTOR(Context *) stack;

Context *current_context(void) {
    return stack.count ? stack.items[stack.count - 1] : NULL;
}

void push_context(Context *context) {
    PUSH(&runtime_arena, stack, context);
}

Context *pop_context(void) {
    return stack.count ? stack.items[--stack.count] : NULL;
}

void ensure_context(void) {
    static bool has_retained;
    if (is_in_driver)
        return;
    is_driver_initialized = true;
    if (!current_context())
        push_context(&primary_context);
    if (current_context() != &primary_context)
        return;
    primary_context.is_active = true;
    primary_context.retain_count += !has_retained;
    has_retained = true;
}

void *context_handle_create(HandleKind kind, size_t size) {
    SERIALIZE();
    void *handle = handle_create(kind, size);
    PUSH(&runtime_arena, current_context()->handles, handle);
    return handle;
}

void clear_context(Context *context) {
    sim_flush_output();
    release_memory_of(context);
    FOR_EACH(handle, context->handles)
        handle_forget(*handle);
    context->handles.count = 0;
    context->is_active = false;
    if (context == &primary_context)
        reset_modules();
    device_fault = SUCCESS;
}
