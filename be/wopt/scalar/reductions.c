// Turns a whole warp's butterfly of integer shuffles into one `redux`.
//
// Five steps `v = v OP shuffle_xor(v, d)`, with d each of 1, 2, 4, 8 and 16 in any order, leave
// every lane with OP over all lanes. Integer OPs are associative, so the result is the same to the
// bit.

#include "be/wopt/passes.h"
#include "targ_info/architectures.h"

enum { STEPS = 5, MASK = 0, INPUT = 1, DISTANCE = 2, CLAMP = 3 };

static bool reduction_for(SsaOpcode opcode, IntrinsicId *id) {
    switch (opcode) {
    case SSA_ADD: *id = INTRINSIC_REDUCE_ADD_U32; break;
    case SSA_SIGNED_MINIMUM: *id = INTRINSIC_REDUCE_MIN_S32; break;
    case SSA_SIGNED_MAXIMUM: *id = INTRINSIC_REDUCE_MAX_S32; break;
    case SSA_UNSIGNED_MINIMUM: *id = INTRINSIC_REDUCE_MIN_U32; break;
    case SSA_UNSIGNED_MAXIMUM: *id = INTRINSIC_REDUCE_MAX_U32; break;
    case SSA_AND: *id = INTRINSIC_REDUCE_AND; break;
    case SSA_OR: *id = INTRINSIC_REDUCE_OR; break;
    case SSA_XOR: *id = INTRINSIC_REDUCE_XOR; break;
    default: return false;
    }
    return true;
}

// The shuffle of one step, if that is what the value is.
static Value *shuffle_of_step(const Value *step, const Value *last) {
    for (uint32_t index = 0; index < 2 && step->opcode == last->opcode; index++) {
        Value *shuffle = operand(step, index);
        if (shuffle->opcode == SSA_INTRINSIC && shuffle->immediate == INTRINSIC_SHUFFLE_BUTTERFLY &&
            has_one_use(shuffle) && operand(shuffle, INPUT) == operand(step, !index) &&
            shuffle->block == last->block && is_number(operand(shuffle, MASK), -1) &&
            is_number(operand(shuffle, CLAMP), WARP_SIZE - 1) &&
            is_constant(operand(shuffle, DISTANCE)) &&
            is_power_of_two(operand(shuffle, DISTANCE)->immediate))
            return shuffle;
    }
    return NULL;
}

static bool feeds_only_next_step(const Value *step) {
    return step->uses->next && !step->uses->next->next;
}

static bool reduce(SsaFunction *function, Value *last) {
    IntrinsicId id;
    Value *steps[STEPS + 1] = {last}, *shuffles[STEPS];
    uint64_t distances = 0;
    if (last->type != INT32 || !reduction_for(last->opcode, &id))
        return false;
    for (unsigned index = 0; index < STEPS; index++) {
        if (!(shuffles[index] = shuffle_of_step(steps[index], last)) ||
            (index && !feeds_only_next_step(steps[index])))
            return false;
        distances |= operand(shuffles[index], DISTANCE)->immediate;
        steps[index + 1] = operand(shuffles[index], INPUT);
    }
    if (distances != WARP_SIZE - 1 || !transformation_allowed("making a warp reduction"))
        return false;
    REMARK(REMARK_PASSED, place_of(function, last), "five shuffles become one warp reduction");
    Builder builder = builder_before(function, shuffles[0]);
    replace_uses(last, build_intrinsic(&builder, id, INT32, 2,
                                       (Value *[]){operand(shuffles[0], MASK), steps[STEPS]}));
    for (unsigned index = 0; index < STEPS; index++) {
        erase_value(steps[index]);
        erase_value(shuffles[index]);
    }
    return true;
}

bool make_warp_reductions(Compilation *compilation) {
    if (!target_has(HAS_WARP_REDUCTION))
        return false;
    bool changed = false;
    FOR_EACH_BLOCK(block, compilation->ssa->blocks)
        FOR_EACH_INSTRUCTION(value, block)
            changed |= reduce(compilation->ssa, value);
    return changed;
}
