// Gives each TN a virtual register of its class, in order of appearance. ptxas allocates the
// real ones.
#include "be/cg/passes.h"

static void number(CgFunction *cg, TN *tn) {
    if (is_register(tn) && !tn->number)
        tn->number = ++cg->register_counts[tn->class];
}

bool number_registers(Compilation *compilation) {
    CgFunction *cg = compilation->cg;
    FOR_EACH_BB(bb, cg)
        FOR_EACH_OP(op, bb) {
            if (op->guard)
                number(cg, op->guard);
            for (uint32_t index = 0; index < op->operand_count; index++)
                number(cg, op->operands[index]);
            for (uint32_t index = 0; index < op->result_count; index++)
                number(cg, op->results[index]);
        }
    return true;
}
