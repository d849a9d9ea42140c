// Keeps values in 16-bit registers where only their low half matters.
//
//     TN2:b32 :- ld.u16 TN1              TN2 :- ld.u16 TN1
//     TN3 :- add.s32 TN2 (1)      =>     TN3 :- add.s16 TN2 (1)
//     st.u16 TN1 TN3                     st.u16 TN1 TN3
//
// A word is a candidate if its OP has a 16-bit form. One with a use that needs all of it stops
// being one, and so, backward, do its operands. The candidates left fall into connected webs. A
// web is narrowed if it starts or ends at a 16-bit load, store or conversion, and the conversions
// that it needs at its borders are no more than those that it saves.
//
// Negation stays in 32 bits: ptxas 13 forgets to extend the sign after a 16-bit one.
#include "be/cg/passes.h"

#include "common/support/trace.h"

typedef struct Value {
    struct Value *leader;
    bool is_candidate, has_seed, is_decided, is_narrowed;
    int saving; // In instructions.
} Value;

typedef struct {
    CgFunction *cg;
    Arena *scratch;
    Value *values; // By TN.
    uint32_t value_count;
} Narrower;

static bool widens_half(const OP *op) {
    return op->opcode == TOP_CVT && op->operands[0]->class == REGISTER_B16 &&
           op->results[0]->class == REGISTER_B32;
}

static bool takes_half(const OP *op) {
    return op->opcode == TOP_CVT && op->source_type == PTX_U32 && op->type == PTX_U16;
}

static bool is_short_access(const OP *op) {
    return op_has(op, OPCODE_READS | OPCODE_WRITES) && ptx_size(op->type) == 2;
}

// How many of its first operands the low half of the result depends on, by their low halves alone.
static uint32_t narrow_operand_count(const OP *op) {
    if (op->result_count != 1 || op->results[0]->class != REGISTER_B32)
        return 0;
    switch (op->opcode) {
    case TOP_SUB: return is_register(op->operands[0]) ? 2 : 0;
    case TOP_MUL_LOW: return is_constant_value(op->operands[1], -1) ? 0 : 2;
    case TOP_SHL: return 1;
    case TOP_SELECT: return 2;
    case TOP_ADD:
    case TOP_AND:
    case TOP_OR:
    case TOP_XOR:
    case TOP_NOT:
    case TOP_PHI: return op->operand_count;
    default: return 0;
    }
}

static bool keeps_low_half(const OP *op) {
    return (op->opcode == TOP_AND && op->type == PTX_B32 &&
            is_constant_value(op->operands[1], 0xffff)) ||
           (op->opcode == TOP_CVT && op->source_type == PTX_S16 &&
            op->operands[0]->class == REGISTER_B32 && op->type == PTX_S32);
}

static Value *candidate(const Narrower *narrower, const TN *tn) {
    bool is_one =
        is_register(tn) && tn->id < narrower->value_count && narrower->values[tn->id].is_candidate;
    return is_one ? &narrower->values[tn->id] : NULL;
}

static Value *web_of(Value *value) {
    while (value->leader != value)
        value = value->leader = value->leader->leader;
    return value;
}

static bool is_arithmetic_candidate(const Narrower *narrower, const OP *op) {
    return op->result_count == 1 && candidate(narrower, op->results[0]) && op->opcode != TOP_LOAD;
}

// Whether the use can be of a 16-bit register, whatever becomes of the OP's result.
static bool always_takes_half(const OP *op, uint32_t operand) {
    return op->opcode == TOP_STORE ? operand && is_short_access(op) && lane_count(op) == 1
                                   : !operand && (takes_half(op) || keeps_low_half(op));
}

static uint32_t joined_operand_count(const OP *op) {
    return op->opcode == TOP_CVT ? op->operands[0]->class == REGISTER_B32
                                 : narrow_operand_count(op);
}

static void find_candidates(Narrower *narrower) {
    FOR_EACH_BB(bb, narrower->cg)
        FOR_EACH_OP(op, bb) {
            bool is_load = op->opcode == TOP_LOAD && is_short_access(op) && lane_count(op) == 1;
            if (op->guard ||
                !(is_load || narrow_operand_count(op) || widens_half(op) || keeps_low_half(op)))
                continue;
            Value *value = &narrower->values[op->results[0]->id];
            *value = (Value){.leader = value, .is_candidate = true};
        }
}

static void need_whole_operands(Narrower *narrower, const OP *op, TnList *worklist) {
    uint32_t halves = is_arithmetic_candidate(narrower, op) ? joined_operand_count(op) : 0;
    for (uint32_t index = halves; index < op->operand_count; index++) {
        Value *value = candidate(narrower, op->operands[index]);
        if (value && !always_takes_half(op, index)) {
            value->is_candidate = false;
            PUSH(narrower->scratch, *worklist, op->operands[index]);
        }
    }
}

static void drop_wide_values(Narrower *narrower) {
    TnList worklist = {0};
    FOR_EACH_BB(bb, narrower->cg)
        FOR_EACH_OP(op, bb)
            need_whole_operands(narrower, op, &worklist);
    while (worklist.count)
        need_whole_operands(narrower, POP(worklist)->definition, &worklist);
}

static bool needs_conversion(const TN *operand) {
    return is_register(operand) && !widens_half(operand->definition);
}

static void join_operands(Narrower *narrower, const OP *op) {
    Value *web = web_of(candidate(narrower, op->results[0]));
    web->has_seed |= widens_half(op);
    web->saving += widens_half(op) || keeps_low_half(op);
    for (uint32_t index = 0; index < joined_operand_count(op); index++) {
        Value *operand = candidate(narrower, op->operands[index]);
        if (!operand) {
            web->saving -= needs_conversion(op->operands[index]);
        } else if ((operand = web_of(operand)) != web) {
            web->saving += operand->saving;
            web->has_seed |= operand->has_seed;
            operand->leader = web;
        }
    }
}

static void form_webs(Narrower *narrower) {
    FOR_EACH_BB(bb, narrower->cg)
        FOR_EACH_OP(op, bb) {
            if (is_arithmetic_candidate(narrower, op)) {
                join_operands(narrower, op);
                continue;
            }
            const TN *seed = op->opcode == TOP_LOAD    ? op->results[0]
                             : op->opcode == TOP_STORE ? op->operands[1]
                             : takes_half(op)          ? op->operands[0]
                                                       : NULL;
            if (!seed || !candidate(narrower, seed))
                continue;
            Value *web = web_of(candidate(narrower, seed));
            web->has_seed = true;
            web->saving += takes_half(op);
        }
}

static bool is_narrowed(const Narrower *narrower, const TN *tn) {
    Value *web = candidate(narrower, tn);
    if (!web)
        return false;
    web = web_of(web);
    if (!web->is_decided && web->has_seed) {
        web->is_narrowed = web->saving >= 0 && transformation_allowed("16-bit web");
        TRACE("line %u: 16 bits would save %d instructions, so the web of TN%u %s",
              tn->definition->position.line, web->saving, tn->id,
              web->is_narrowed ? "is narrowed" : "stays");
    }
    web->is_decided = true;
    return web->is_narrowed;
}

static TN *low_half(Narrower *narrower, OP *user, uint32_t index) {
    TN *operand = user->operands[index];
    if (is_narrowed(narrower, operand))
        return operand;
    if (!is_register(operand)) {
        TN *constant = new_constant(narrower->cg, REGISTER_B16, operand->value);
        constant->kind = operand->kind;
        return constant;
    }
    if (widens_half(operand->definition))
        return operand->definition->operands[0];
    Cursor at = cursor_before(
        narrower->cg, user->opcode == TOP_PHI ? user->bb->predecessors.items[index]->last : user);
    return emit_conversion(&at, PTX_U16, PTX_U32, operand);
}

static void narrow_op(Narrower *narrower, OP *op) {
    CgFunction *cg = narrower->cg;
    if (widens_half(op)) {
        REWRITE(cg, op, TOP_MOV, PTX_B16, op->operands[0]);
    } else if (keeps_low_half(op)) {
        REWRITE(cg, op, TOP_MOV, PTX_B16, low_half(narrower, op, 0));
    } else {
        for (uint32_t index = 0; index < narrow_operand_count(op); index++)
            set_operand(op, index, low_half(narrower, op, index));
        op->type = ptx_is_signed(op->type) ? PTX_S16 : PTX_B16;
    }
}

// The 16-bit value that the word is the zero extension of, or null.
static TN *extended_half(const Narrower *narrower, const TN *word) {
    if (is_constant(word))
        return word->value == (uint16_t)word->value
                   ? new_constant(narrower->cg, REGISTER_B16, word->value)
                   : NULL;
    const OP *extension = defined_by(word, TOP_CVT);
    TN *half = extension && extension->source_type == PTX_U16 ? extension->operands[0] : NULL;
    return half && (half->class == REGISTER_B16 || is_narrowed(narrower, half)) ? half : NULL;
}

static bool narrow_comparison(const Narrower *narrower, OP *op) {
    if (!ptx_is_integer(op->type) || ptx_size(op->type) != 4 || !is_register(op->operands[0]))
        return false;
    TN *left = extended_half(narrower, op->operands[0]);
    TN *right = left ? extended_half(narrower, op->operands[1]) : NULL;
    if (!right || !transformation_allowed("16-bit comparison"))
        return false;
    REWRITE(narrower->cg, op, TOP_COMPARE, PTX_U16, left, right);
    return true;
}

// For an OP that stays as wide as it was.
static bool adapt_border(Narrower *narrower, OP *op) {
    CgFunction *cg = narrower->cg;
    if (takes_half(op) &&
        (is_narrowed(narrower, op->operands[0]) || !needs_conversion(op->operands[0]))) {
        REWRITE(cg, op, TOP_MOV, PTX_B16, low_half(narrower, op, 0));
        return true;
    }
    if (op->opcode == TOP_COMPARE)
        return narrow_comparison(narrower, op);
    if (op->opcode == TOP_AND && is_narrowed(narrower, op->operands[0])) {
        REWRITE(cg, op, TOP_CVT, PTX_U32, op->operands[0]);
        op->source_type = PTX_U16;
    }
    return false;
}

bool narrow_to_16_bits(Compilation *compilation) {
    CgFunction *cg = compilation->cg;
    Narrower narrower = {cg, &compilation->scratch,
                         NEW_ARRAY(&compilation->scratch, Value, cg->tns.count), cg->tns.count};
    find_candidates(&narrower);
    drop_wide_values(&narrower);
    form_webs(&narrower);
    bool changed = false;
    FOR_EACH_BB(bb, cg)
        FOR_EACH_OP(op, bb) {
            if (is_arithmetic_candidate(&narrower, op) && is_narrowed(&narrower, op->results[0]))
                narrow_op(&narrower, op);
            else
                changed |= adapt_border(&narrower, op);
        }
    // Classes change last, since until here they told which OP had which form.
    for (uint32_t id = 0; id < narrower.value_count; id++)
        if (is_narrowed(&narrower, cg->tns.items[id])) {
            cg->tns.items[id]->class = REGISTER_B16;
            changed = true;
        }
    if (changed)
        remove_dead_ops(cg);
    return changed;
}
