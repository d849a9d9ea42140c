// Removes every instruction that no effect, branch or result depends on, cycles of phis included.

#include "be/wopt/passes.h"

static bool *find_needed(SsaFunction *function) {
    bool *is_needed = VALUE_ARRAY(function, bool);
    Values waiting = {0};
    FOR_EACH_BLOCK(block, function->blocks)
        FOR_EACH_INSTRUCTION(value, block)
            if (!can_remove(value)) {
                is_needed[value->id] = true;
                PUSH(function->scratch, waiting, value);
            }
    while (waiting.count) {
        Value *value = POP(waiting);
        for (uint32_t index = 0; index < value->operand_count; index++) {
            Value *input = operand(value, index);
            if (!is_needed[input->id]) {
                is_needed[input->id] = true;
                PUSH(function->scratch, waiting, input);
            }
        }
    }
    return is_needed;
}

bool remove_dead_code(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    bool *is_needed = find_needed(function);
    unsigned removed = 0;
    FOR_EACH_BLOCK(block, function->blocks)
        FOR_EACH_INSTRUCTION(value, block) {
            if (is_needed[value->id])
                continue;
            if (value->uses)
                replace_uses(value, undefined(function, value->type));
            erase_value(value);
            removed++;
        }
    if (removed)
        TRACE("removed %u dead instructions", removed);
    return removed > 0;
}
