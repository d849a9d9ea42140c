// Intrinsics and inline asm: text with numbered operands, each of a kind that one letter gives.
#include "be/cg/expand/expand.h"

#include "common/support/options.h"
#include "targ_info/architectures.h"
#include "targ_info/asm_effects.h"
#include "targ_info/ptx_versions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A template's OP while its operands are gathered.
typedef struct {
    Template *template;
    TnList operands, results;
    MemoryOperand address;
} Draft;

static TN *expand_immediate(Expander *expander, const Node *node, const char *user) {
    int64_t value = 0;
    if (node->opr == OPR_CONST)
        return expand_expression(expander, node);
    if (!evaluate_constant(expander, node, &value))
        error_at(current_place(expander), "an operand of %s must be a constant", user);
    // Signs are gone by now, and PTX has use for -1 but none for 4294967295.
    return new_constant(expander->cg, class_for(node->result), value);
}

static RegisterClass class_for_letter(char letter, MachineType type) {
    if (letter == 'b')
        return REGISTER_PREDICATE;
    return letter == 'h' ? REGISTER_B16 : type == MTYPE_B ? REGISTER_B32 : class_for(type);
}

static TN *expand_operand(Expander *expander, const Node *node, char letter) {
    if (letter != 'h')
        return expand_as(expander, node, class_for_letter(letter, node->result));
    return emit_conversion(&expander->at, PTX_U16, PTX_U32,
                           expand_as(expander, node, REGISTER_B32));
}

// A variable's name stays out of a template, whose own declarations could hide it.
static TN *expand_address_operand(Expander *expander, Draft *draft, const Node *node,
                                  int64_t offset, Access access) {
    ASSERT(draft->template->address == NO_ADDRESS, "a template has two addresses");
    draft->template->address = (int)draft->operands.count;
    draft->address = locate_address(expander, node, offset, access);
    TN *base = draft->address.base;
    if (base->kind != TN_SYMBOL || !strchr(draft->template->text, '{'))
        return base;
    return EMIT(&expander->at, TOP_MOV, ptx_integer(mtype_size(node->result), false), base);
}

static OP *finish(Expander *expander, const Draft *draft, Opcode opcode) {
    OP *op = add_op(&expander->at, opcode, PTX_NONE, draft->results.count, draft->operands.count);
    op->template = draft->template;
    op->access = draft->address.access;
    op->offset = draft->address.offset;
    for (uint32_t index = 0; index < op->result_count; index++)
        set_result(op, index, draft->results.items[index]);
    for (uint32_t index = 0; index < op->operand_count; index++)
        set_operand(op, index, draft->operands.items[index]);
    return op;
}

static TN *widened(Expander *expander, TN *result) {
    return result->class == REGISTER_B16 ? emit_conversion(&expander->at, PTX_U32, PTX_U16, result)
                                         : result;
}

static Draft new_draft(Expander *expander, Template template) {
    template.address = NO_ADDRESS;
    return (Draft){.template = arena_copy(expander->cg->arena, &template, sizeof template)};
}

static TN *expand_intrinsic_operand(Expander *expander, Draft *draft, const Node *call,
                                    const Node *value, char letter) {
    const Intrinsic *intrinsic = draft->template->intrinsic;
    if (letter == 'a')
        return expand_address_operand(expander, draft, value, call->value, call->access);
    if (letter == 'n')
        return expand_immediate(expander, value, intrinsic->c_name ? intrinsic->c_name : "this");
    TN *operand = expand_operand(expander, value, letter);
    // Vectors, addresses and halves are places where ptxas may want a register.
    bool takes_constants = !strchr("hp", letter) && !strpbrk(intrinsic->ptx, "{[");
    return takes_constants ? operand : emit_in_register(&expander->at, operand);
}

// Before PTX 2.0 the grid's special registers have 16 bits.
static const char *intrinsic_text(const Expander *expander, const Intrinsic *intrinsic) {
    if (target_has(HAS_CALLS) ||
        !(strstr(intrinsic->ptx, "tid.") || strstr(intrinsic->ptx, "ctaid.")))
        return intrinsic->ptx;
    return arena_format(expander->cg->arena, "cvt.u32.u16%s", strchr(intrinsic->ptx, ' '));
}

TN *expand_intrinsic(Expander *expander, const Node *node) {
    const Intrinsic *intrinsic = intrinsic_of(expander->module, node->symbol);
    ASSERT(intrinsic->ptx, "intrinsic %s has no instruction", intrinsic->name);
    if (intrinsic->architecture > options.architecture)
        error_at(current_place(expander), "%s needs sm_%d or later, but the target is sm_%d",
                 intrinsic->c_name ? intrinsic->c_name : intrinsic->name, intrinsic->architecture,
                 options.architecture);
    require_ptx_version(expander->output, ptx_version_for_intrinsic(intrinsic));
    Draft draft = new_draft(expander, (Template){.text = intrinsic_text(expander, intrinsic),
                                                 .intrinsic = intrinsic,
                                                 .effects = intrinsic->effects,
                                                 .first_operand = 1});
    for (uint32_t index = 0; index < node->kids.count; index++) {
        const Node *value = kid(node, index);
        value = value->opr == OPR_PARM ? kid(value, 0) : value;
        char letter = intrinsic->signature[2 + index];
        PUSH(expander->scratch, draft.operands,
             expand_intrinsic_operand(expander, &draft, node, value, letter));
    }
    char letter = intrinsic->signature[0];
    if (letter != 'v') {
        MachineType type = signature_type(letter, expander->module->pointer_type);
        PUSH(expander->scratch, draft.results,
             new_register(expander->cg, class_for_letter(letter, type)));
    }
    OP *op = finish(expander, &draft, TOP_INTRINSIC);
    // Of two values that a warp shares, ptxas keeps the earlier in a uniform register. The block's
    // shape is the better choice, since it tends to be used again in loops.
    if (is_launch_constant(op))
        move_op(op, expander->cg->first, expander->cg->first->last);
    return letter == 'v' ? NULL : widened(expander, draft.results.items[0]);
}

static bool is_texture_reference(const Expander *expander, const Node *value) {
    return (value->opr == OPR_LDA || (value->opr == OPR_LDID && !names_preg(value))) &&
           holds_handles(symbol_of(expander->module, expander->function, value->symbol)->space);
}

static TN *expand_asm_input(Expander *expander, Draft *draft, const Node *statement,
                            const Node *input) {
    const Node *value = kid(input, 0);
    char letter = input->text[0];
    if (isdigit((unsigned char)letter)) {
        int output = (int)strtol(input->text, NULL, 10);
        draft->template->ties[draft->operands.count] = output;
        TN *tied = expand_operand(expander, value, kid(statement, output)->text[0]);
        return coerce(&expander->at, tied, draft->results.items[output]->class);
    }
    if (letter == 'a')
        return expand_address_operand(expander, draft, value, input->value,
                                      (Access){.space = input->field, .alignment = 1});
    if (letter == 'n')
        return expand_immediate(expander, value, "asm with the constraint \"n\"");
    if (is_texture_reference(expander, value))
        return global_symbol_tn(expander, value->symbol);
    return emit_in_register(&expander->at, expand_operand(expander, value, letter));
}

static void check_operand_numbers(Expander *expander, const Node *statement) {
    for (const char *text = statement->text; (text = strchr(text, '%')) && *++text; text++)
        if (isdigit((unsigned char)*text) && strtoul(text, NULL, 10) >= statement->kids.count)
            fatal_at(current_place(expander), "the asm names operand %lu, but has %u",
                     strtoul(text, NULL, 10), statement->kids.count);
}

void expand_asm(Expander *expander, const Node *statement) {
    CgFunction *cg = expander->cg;
    check_operand_numbers(expander, statement);
    prefer_ptx_version(expander->output, ptx_version_for_asm(options.architecture));
    Draft draft = new_draft(expander, (Template){
                                          .text = statement->text,
                                          .effects = asm_effects(statement),
                                          .ties = NEW_ARRAY(cg->arena, int, statement->kids.count),
                                      });
    FOR_EACH(item, statement->kids) {
        const Node *operand = *item;
        if (operand->opr == OPR_ASM_OUTPUT) {
            PUSH(expander->scratch, draft.results,
                 new_register(cg, class_for_letter(operand->text[0], operand->result)));
            continue;
        }
        draft.template->ties[draft.operands.count] = NOT_TIED;
        PUSH(expander->scratch, draft.operands,
             expand_asm_input(expander, &draft, statement, operand));
    }
    draft.template->first_operand = (int)draft.results.count;
    finish(expander, &draft, TOP_ASM);
    expander->outputs = NEW_ARRAY(expander->scratch, TN *, draft.results.count + 1);
    for (uint32_t index = 0; index < draft.results.count; index++)
        expander->outputs[index] = widened(expander, draft.results.items[index]);
}
