// Checks the SSA form: edges, phis, use lists, dominance and types.

#include "be/wopt/ssa/ssa.h"

#define CHECK(condition, what) ASSERT(condition, "bad SSA at v%u: %s", value->id, what)

static bool operands_have_type(const Value *value, uint32_t first, ValueType type) {
    for (uint32_t index = first; index < value->operand_count; index++)
        if (operand(value, index)->type != type)
            return false;
    return true;
}

static bool address_fits_space(const SsaFunction *function, const Value *value) {
    bool is_wide = value->access.space == SPACE_GENERIC || value->access.space == SPACE_GLOBAL;
    return operand(value, 0)->type == (is_wide ? pointer_type(function) : INT32);
}

static bool types_agree(const SsaFunction *function, const Value *value) {
    ValueType type = value->type, first = value->operand_count ? operand(value, 0)->type : NO_VALUE;
    switch (value->opcode) {
    case SSA_SHIFT_LEFT:
    case SSA_SIGNED_SHIFT_RIGHT:
    case SSA_UNSIGNED_SHIFT_RIGHT: return first == type && operands_have_type(value, 1, INT32);
    case SSA_SIGN_EXTEND:
    case SSA_ZERO_EXTEND: return first == INT32 && type == INT64;
    case SSA_TRUNCATE: return first == INT64 && type == INT32;
    case SSA_FLOAT_RESIZE: return is_float(first) && is_float(type) && first != type;
    case SSA_SIGNED_TO_FLOAT:
    case SSA_UNSIGNED_TO_FLOAT: return is_integer(first) && is_float(type);
    case SSA_FLOAT_TO_SIGNED:
    case SSA_FLOAT_TO_UNSIGNED: return is_float(first) && is_integer(type);
    case SSA_BIT_CAST: return first != type && type_bits(first) == type_bits(type);
    case SSA_COMPARE: return type == BOOL && first != BOOL && operands_have_type(value, 1, first);
    case SSA_SELECT: return first == BOOL && operands_have_type(value, 1, type);
    case SSA_TO_GENERIC: return first == INT32 && type == pointer_type(function);
    case SSA_FROM_GENERIC: return first == pointer_type(function) && type == INT32;
    case SSA_LOAD: return type == value_type_of(value->memory_type);
    case SSA_STORE: return operands_have_type(value, 1, value_type_of(value->memory_type));
    case SSA_RESULT:
        return operand(value, 0)->opcode == SSA_CALL || operand(value, 0)->opcode == SSA_ASM;
    case SSA_BRANCH: return first == BOOL;
    case SSA_PHI: return operands_have_type(value, 0, type);
    default: return !has_trait(value, PURE) || operands_have_type(value, 0, type);
    }
}

static void verify_instruction(const SsaFunction *function, const Value *value, const bool *seen) {
    const Block *block = value->block;
    CHECK(!has_trait(value, IN_NO_BLOCK) && value->opcode != SSA_GET && value->opcode != SSA_SET,
          "it cannot stand in a block");
    CHECK(has_trait(value, ENDS_BLOCK) == (value == block->last), "a block must end, once");
    if (value->opcode == SSA_PHI) {
        CHECK(!value->previous || value->previous->opcode == SSA_PHI, "a phi must come first");
        CHECK(value->operand_count == block->predecessors.count, "one input a predecessor");
    }
    for (uint32_t index = 0; index < value->operand_count; index++) {
        const Use *use = &value->operands[index];
        const Value *input = use->value;
        CHECK(use->user == value && *use->link == use, "a use list is broken");
        CHECK(input->opcode != SSA_ERASED, "an operand was erased");
        CHECK(!input->block || (dominates(input->block, use_block(use)) &&
                                (value->opcode == SSA_PHI || seen[input->id])),
              "an operand does not dominate it");
    }
    CHECK(types_agree(function, value), "types disagree");
    CHECK(!has_address(value) || address_fits_space(function, value), "wrong address width");
}

static void verify_edges(const Block *block) {
    const Value *value = block->last;
    ASSERT(value, "bad SSA: b%u is empty", block->id);
    uint32_t wanted = value->opcode == SSA_BRANCH ? 2 : value->opcode == SSA_JUMP;
    CHECK(block->successor_count == wanted, "wrong number of successors");
    CHECK(wanted < 2 || block->successors[0] != block->successors[1],
          "both ways lead to one block");
    for (uint32_t index = 0; index < wanted; index++)
        predecessor_index(block->successors[index], block);
    FOR_EACH_BLOCK(from, block->predecessors)
        CHECK(from->successor_count && (from->successors[0] == block ||
                                        from->successors[from->successor_count - 1] == block),
              "a predecessor does not lead here");
}

void verify_ssa(Compilation *compilation) {
    SsaFunction *function = compilation->ssa;
    need_dominators(function);
    bool *seen = VALUE_ARRAY(function, bool);
    FOR_EACH_BLOCK(block, function->blocks) {
        verify_edges(block);
        FOR_EACH_INSTRUCTION(value, block) {
            CHECK(value->block == block, "it names the wrong block");
            verify_instruction(function, value, seen);
            seen[value->id] = true;
        }
    }
}
