// A grid's children run one at a time after it has ended, each with all of its own descendants, in
// the order of their launches but with tail launches last. That order satisfies every stream and
// event, so those need no state. Copies and fills wait their turn in the same way.

#include "ir_tools/ptxsim/device/launch.h"

#include <string.h>

static VECTOR(ChildWork) submitted, stack;

void submit_child(const ChildWork *work) {
    PUSH(&sim_arena, submitted, *work);
}

static SimFault run_work(const ChildWork *work) {
    uint8_t *bytes = sim_host_view(work->buffer, work->size);
    if (!work->kernel) {
        const void *source = work->is_copy ? sim_host_view(work->source, work->size) : bytes;
        if (!bytes || !source) // They were freed meanwhile.
            return work->size ? SIM_ILLEGAL_ADDRESS : SIM_OK;
        if (work->is_copy)
            memmove(bytes, source, work->size);
        else
            memset(bytes, (int)work->source, work->size);
        return SIM_OK;
    }
    Launch launch = {.kernel = work->kernel, .shape = work->shape};
    memcpy(work->kernel->parameters.bytes, bytes, work->kernel->parameters.size);
    sim_free(work->buffer);
    return run_launch(&launch);
}

SimFault run_child_grids(SimFault result) {
    while (result == SIM_OK && stack.count + submitted.count) {
        for (int takes_tails = 1; takes_tails >= 0; takes_tails--)
            FOR_EACH_BACKWARD(work, submitted)
                if (work->is_tail == takes_tails)
                    PUSH(&sim_arena, stack, *work);
        submitted.count = 0;
        ChildWork work = POP(stack);
        result = run_work(&work);
    }
    stack.count = submitted.count = 0;
    return result;
}
