// The clean-up after a pass in SSA form. Passes replace a value by making its OP a copy.
#include "be/cg/passes.h"

static TN *through_copies(TN *tn) {
    for (const OP *copy; (copy = defined_by(tn, TOP_MOV)) && !copy->guard &&
                         is_register(copy->operands[0]) && copy->operands[0]->class == tn->class;)
        tn = copy->operands[0];
    return tn;
}

static bool is_dead(const OP *op) {
    for (uint32_t index = 0; index < op->result_count; index++)
        if (op->results[index]->use_count)
            return false;
    return !(op_effects(op) & ~EFFECT_READS);
}

void remove_dead_ops(CgFunction *cg) {
    forget_analyses(cg);
    FOR_EACH_BB(bb, cg)
        FOR_EACH_OP(op, bb)
            for (uint32_t index = 0; index < op->operand_count; index++)
                if (defined_by(op->operands[index], TOP_MOV))
                    set_operand(op, index, through_copies(op->operands[index]));
    // Definitions come before their uses, so going backward frees whole chains at once.
    for (BB *bb = cg->last; bb; bb = bb->previous)
        FOR_EACH_OP_BACKWARD(op, bb)
            if (is_dead(op))
                remove_op(op);
}
