// Checks CG's form after a pass: the shape of BBs, edges, use counts, operand widths and SSA.
#include "be/cg/passes.h"

#include "be/cg/analysis/loops.h"

#define CHECK(condition, op, fault)                                                                \
    ASSERT(condition, "%s in BB%u, from line %u: %s", opcodes[(op)->opcode].mnemonic,              \
           (op)->bb->id, (op)->position.line, fault)

static void verify_use(const CgFunction *cg, uint32_t *use_counts, const OP *op, const TN *tn,
                       const BB *used_in) {
    CHECK(tn, op, "an operand is missing");
    if (!is_register(tn))
        return;
    use_counts[tn->id]++;
    if (cg->has_left_ssa)
        return;
    CHECK(tn->definition && tn->definition->bb, op, "an operand has no definition");
    CHECK(op->opcode == TOP_PHI || tn->definition->order < op->order, op,
          "an operand is defined later");
    CHECK(bb_dominates(tn->definition->bb, used_in), op, "a path misses an operand's definition");
}

// Those whose results and operands are all as wide as their type.
static bool is_uniform_in_width(Opcode opcode) {
    switch (opcode) {
    case TOP_MOV:
    case TOP_PHI:
    case TOP_ADD:
    case TOP_SUB:
    case TOP_MUL:
    case TOP_MUL_LOW:
    case TOP_MAD_LOW:
    case TOP_FMA:
    case TOP_DIV:
    case TOP_MIN:
    case TOP_MAX:
    case TOP_NOT:
    case TOP_AND:
    case TOP_OR:
    case TOP_XOR: return true;
    default: return false;
    }
}

static void verify_widths(const OP *op) {
    if (op_has(op, OPCODE_READS | OPCODE_WRITES))
        CHECK(access_alignment(op->access) >= access_size(op), op, "the address may be misaligned");
    if (!is_uniform_in_width(op->opcode))
        return;
    CHECK(tn_size(op->results[0]) == ptx_size(op->type), op, "the result has the wrong width");
    for (uint32_t index = 0; index < op->operand_count; index++)
        CHECK(!is_register(op->operands[index]) ||
                  tn_size(op->operands[index]) == ptx_size(op->type),
              op, "an operand has the wrong width");
}

static void verify_op(const CgFunction *cg, uint32_t *use_counts, const OP *op) {
    int expected =
        op->opcode == TOP_PHI ? (int)op->bb->predecessors.count : opcodes[op->opcode].operand_count;
    CHECK(expected == OPERANDS_ANY || expected == (int)op->operand_count, op,
          "the wrong number of operands");
    CHECK(op_has(op, OPCODE_ENDS_BB) == !op->next, op, "the BB ends in the wrong place");
    CHECK(op->opcode != TOP_PHI || !op->previous || op->previous->opcode == TOP_PHI, op,
          "a PHI follows other code");
    for (uint32_t index = 0; index < op->operand_count; index++)
        verify_use(cg, use_counts, op, op->operands[index],
                   op->opcode == TOP_PHI ? op->bb->predecessors.items[index] : op->bb);
    if (op->guard)
        verify_use(cg, use_counts, op, op->guard, op->bb);
    for (uint32_t index = 0; index < op->result_count; index++)
        CHECK(cg->has_left_ssa || op->results[index]->definition == op, op,
              "a result is defined twice");
    verify_widths(op);
}

static void verify_edges(const BB *bb) {
    ASSERT(bb->last, "BB%u is empty", bb->id);
    Opcode end = bb->last->opcode;
    CHECK(bb->successor_count == (end == TOP_BRANCH ? 2 : end == TOP_JUMP), bb->last,
          "the wrong number of successors");
    FOR_EACH(item, bb->predecessors) {
        const BB *from = *item;
        ASSERT(from->successor_count &&
                   (from->successors[0] == bb || from->successors[from->successor_count - 1] == bb),
               "BB%u does not lead to BB%u", from->id, bb->id);
    }
}

void verify_ops(Compilation *compilation) {
    CgFunction *cg = compilation->cg;
    uint32_t *use_counts = NEW_ARRAY(&compilation->scratch, uint32_t, cg->tns.count);
    number_ops(cg);
    cg->knows_loops = false;
    need_loop_tree(cg, &compilation->scratch);
    FOR_EACH_BB(bb, cg) {
        verify_edges(bb);
        FOR_EACH_OP(op, bb)
            verify_op(cg, use_counts, op);
    }
    FOR_EACH(tn, cg->tns)
        ASSERT(!is_register(*tn) || (*tn)->use_count == use_counts[(*tn)->id],
               "TN%u has the wrong use count", (*tn)->id);
}
