// Each value's life is traced from its uses back to its definition, which gives the registers that
// are live out of each block. A backward scan of the block then finds its peak.

#include "be/wopt/analysis/pressure.h"

enum { TRACE_LIMIT = 256 }; // How far one value is followed.

typedef struct {
    SsaFunction *function;
    int *live_out;          // By block id.
    uint32_t *live_in_mark; // By block id: one more than the id of the value being traced.
    uint32_t *live_out_mark;
    Values *dying;     // By block id: values from other blocks that it uses last.
    bool *is_live_out; // By value id: of its own block.
    Blocks waiting;
    int registers; // Of the value being traced.
} Liveness;

int registers_of(const Value *value) {
    bool is_free = !value->block || value->type == NO_VALUE || value->type == BOOL ||
                   (is_pure(value) && (is_access(value) || value->opcode == SSA_INTRINSIC) &&
                    value_cost(value) == 0);
    return is_free ? 0 : (int)type_bits(value->type) / 32;
}

static inline void mark_live_in(Liveness *liveness, const Value *value, Block *block) {
    if (block == value->block || liveness->live_in_mark[block->id] == value->id + 1)
        return;
    liveness->live_in_mark[block->id] = value->id + 1;
    PUSH(liveness->function->scratch, liveness->waiting, block);
}

static inline void mark_live_out(Liveness *liveness, const Value *value, Block *block) {
    if (liveness->live_out_mark[block->id] == value->id + 1)
        return;
    liveness->live_out_mark[block->id] = value->id + 1;
    liveness->live_out[block->id] += liveness->registers;
    liveness->is_live_out[value->id] |= block == value->block;
    mark_live_in(liveness, value, block);
}

static void trace_life(Liveness *liveness, Value *value) {
    liveness->waiting.count = 0;
    FOR_EACH_USE(use, value)
        (use->user->opcode == SSA_PHI ? mark_live_out : mark_live_in)(liveness, value,
                                                                      use_block(use));
    for (uint32_t next = 0; next < MIN(liveness->waiting.count, TRACE_LIMIT); next++)
        FOR_EACH_BLOCK(predecessor, liveness->waiting.items[next]->predecessors)
            mark_live_out(liveness, value, predecessor);
    FOR_EACH_BLOCK(block, liveness->waiting)
        if (liveness->live_out_mark[block->id] != value->id + 1)
            PUSH(liveness->function->scratch, liveness->dying[block->id], value);
}

static int block_peak(const Liveness *liveness, const Block *block, const Block **awaits_use_in,
                      int *by_value) {
    FOR_EACH(value, liveness->dying[block->id])
        awaits_use_in[(*value)->id] = block;
    FOR_EACH_INSTRUCTION(value, block)
        awaits_use_in[value->id] = liveness->is_live_out[value->id] ? NULL : block;
    int live = liveness->live_out[block->id], peak = live;
    for (Value *value = block->last; value && value->opcode != SSA_PHI; value = value->previous) {
        by_value[value->id] = live;
        live -= awaits_use_in[value->id] == block ? 0 : registers_of(value);
        for (uint32_t index = 0; index < value->operand_count; index++)
            if (awaits_use_in[operand(value, index)->id] == block) {
                awaits_use_in[operand(value, index)->id] = NULL;
                live += registers_of(operand(value, index));
            }
        peak = MAX(peak, live);
    }
    return peak;
}

Pressure estimate_pressure(SsaFunction *function) {
    Liveness liveness = {function,
                         BLOCK_ARRAY(function, int),
                         BLOCK_ARRAY(function, uint32_t),
                         BLOCK_ARRAY(function, uint32_t),
                         BLOCK_ARRAY(function, Values),
                         .is_live_out = VALUE_ARRAY(function, bool)};
    FOR_EACH_BLOCK(block, function->blocks)
        FOR_EACH_INSTRUCTION(value, block)
            if ((liveness.registers = registers_of(value)))
                trace_life(&liveness, value);
    Pressure pressure = {.by_block = BLOCK_ARRAY(function, int),
                         .by_value = VALUE_ARRAY(function, int)};
    const Block **awaits_use_in = VALUE_ARRAY(function, const Block *);
    FOR_EACH_BLOCK(block, function->blocks) {
        pressure.by_block[block->id] =
            block_peak(&liveness, block, awaits_use_in, pressure.by_value);
        pressure.peak = MAX(pressure.peak, pressure.by_block[block->id]);
    }
    RegisterBudget budget = budget_at(function, pressure.peak);
    pressure.limit = budget.step;
    pressure.ceiling = budget.ceiling;
    return pressure;
}

RegisterBudget budget_at(const SsaFunction *function, int peak) {
    return register_budget(symbol_of(function->module, NULL, function->whirl->symbol), peak);
}

int room_in_loop(const Pressure *pressure, const Loop *loop) {
    int busiest = 0;
    FOR_EACH_BLOCK(block, loop->blocks)
        busiest = MAX(busiest, pressure->by_block[block->id]);
    return pressure->limit - busiest;
}

void leave_room_in_loop(Pressure *pressure, const Loop *loop, int room) {
    pressure->by_block[loop->header->id] = pressure->limit - room;
}
