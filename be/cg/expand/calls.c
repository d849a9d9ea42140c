// Calls and returns, in PTX's standard ABI: every value travels in a `.param` variable.
#include "be/cg/expand/expand.h"

#include "be/cg/ptx/signature.h"
#include "common/support/options.h"
#include "targ_info/architectures.h"

static MemoryOperand passed_location(const Expander *expander, TN *variable, TypeRef type,
                                     int64_t offset) {
    return (MemoryOperand){variable, offset,
                           access_at(passed_access(expander->module, type, false), offset)};
}

// A call that disagrees with the callee's definition may run, and must not write past a parameter.
static bool fits(const Expander *expander, TypeRef type, int64_t offset, MachineType piece) {
    return offset + mtype_size(piece) <= (int64_t)passed_size(expander->module, type);
}

// `piece` is a PARM, or a whole scalar value.
static void store_piece(Expander *expander, TN *variable, TypeRef type, const Node *piece,
                        TN *value) {
    bool is_part = piece->opr == OPR_PARM && type_of(expander->module, type)->mtype == MTYPE_M &&
                   piece->descriptor != MTYPE_V;
    MachineType stored = is_part ? piece->descriptor : mtype_promoted(piece->result);
    int64_t offset = is_part ? piece->value : 0;
    if (!is_part && mtype_size(stored) == 8 && passed_size(expander->module, type) == 4) {
        value = emit_as_class(&expander->at, REGISTER_B64, value);
        value = emit_conversion(&expander->at, PTX_U32, PTX_U64, value);
        stored = MTYPE_U4;
    }
    if (fits(expander, type, offset, stored))
        emit_store(&expander->at, passed_location(expander, variable, type, offset), stored,
                   coerce(&expander->at, value, class_for(stored)));
}

static OP *add_call_op(Expander *expander, Opcode opcode, TypeRef called) {
    OP *op = add_op(&expander->at, opcode, PTX_NONE, 0, opcode == TOP_CALL);
    op->called = called;
    return op;
}

static void check_callee(Expander *expander, const Node *call) {
    const Symbol *callee = symbol_of(expander->module, expander->function, call->symbol);
    if (!target_has(HAS_CALLS))
        error_at(current_place(expander), "this call cannot be inlined, and sm_%d has no calls",
                 options.architecture);
    else if (call->opr == OPR_CALL && callee->flags & SYMBOL_KERNEL)
        error_at(current_place(expander), "'%s' is a kernel, so it can be launched but not called",
                 callee->name);
}

void expand_call(Expander *expander, const Node *call) {
    CgFunction *cg = expander->cg;
    bool is_direct = call->opr == OPR_CALL;
    uint32_t piece_count = call->kids.count - !is_direct;
    check_callee(expander, call);
    if (!is_direct)
        require_ptx_version(expander->output, PTX_WITH_FUNCTION_POINTERS);
    TN **values = NEW_ARRAY(expander->scratch, TN *, piece_count);
    for (uint32_t index = 0; index < piece_count; index++)
        values[index] = expand_expression(expander, kid(kid(call, index), 0));
    TN *target =
        is_direct ? global_symbol_tn(expander, call->symbol)
                  : emit_in_register(&expander->at, expand_expression(expander, LAST(call->kids)));

    TypeRef called =
        is_direct ? symbol_of(cg->module, cg->function, call->symbol)->type : call->type;
    if (has_unsized_parameter(cg->module, call->type))
        require_ptx_version(expander->output, PTX_WITH_UNSIZED_PARAMETERS);
    // Only the call knows how large its extra arguments are.
    if (has_unsized_parameter(cg->module, called) && has_unsized_parameter(cg->module, call->type))
        called = call->type;
    const Type *type = type_of(cg->module, called);
    TN **arguments = NEW_ARRAY(expander->scratch, TN *, type->fields.count);
    for (uint32_t number = 0; number < type->fields.count; number++)
        arguments[number] =
            new_symbol(cg, arena_format(cg->arena, ARGUMENT_FORMAT, number), (SymbolRef){0});

    add_call_op(expander, TOP_BEGIN_CALL, called);
    for (uint32_t index = 0; index < piece_count; index++) {
        const Node *piece = kid(call, index);
        if (piece->field < type->fields.count)
            store_piece(expander, arguments[piece->field], type->fields.items[piece->field].type,
                        piece, values[index]);
    }
    set_operand(add_call_op(expander, TOP_CALL, called), 0, target);
    expander->end_of_call = add_call_op(expander, TOP_END_CALL, called);
    expander->returned = new_symbol(cg, RETURNED_NAME, (SymbolRef){0});
    expander->outputs = NULL;
}

TN *expand_call_result(Expander *expander, const Node *load) {
    TypeRef called = expander->end_of_call->called;
    TypeRef type = type_of(expander->module, called)->element;
    if (!has_result(expander->module, called) ||
        !fits(expander, type, load->field, load->descriptor))
        return new_constant(expander->cg, class_for(load->result), 0);
    Cursor at = cursor_before(expander->cg, expander->end_of_call);
    return emit_load(&at, passed_location(expander, expander->returned, type, load->field),
                     load->descriptor);
}

void expand_returned_value(Expander *expander, const Node *statement) {
    const Symbol *function = symbol_of(expander->module, NULL, expander->function->symbol);
    if (!has_result(expander->module, function->type))
        return;
    if (!expander->result)
        expander->result = new_symbol(expander->cg, RESULT_NAME, (SymbolRef){0});
    FOR_EACH(piece, statement->kids) {
        TN *value =
            expand_expression(expander, (*piece)->opr == OPR_PARM ? kid(*piece, 0) : *piece);
        store_piece(expander, expander->result, type_of(expander->module, function->type)->element,
                    *piece, value);
    }
}
