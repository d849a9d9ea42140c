// Calls to rows of targ_info's table of intrinsics. LLVM's intrinsics pass a group of values as so
// many operands, or as a struct. A row that is called by its C name gets the group's address.
#include "fe/llvm/calls/calls.h"
#include "targ_info/signatures.h"

typedef VECTOR(Node *) Nodes;

static MachineType letter_type(char letter) {
    return signature_type(letter, MTYPE_U8);
}

static _Noreturn void refuse(const char *c_name) {
    fail("this call does not have the types of '%s'", c_name);
}

static Node *operand_for(const char *c_name, Node *part, char letter) {
    if (mtype_size(part->result) != mtype_size(letter_type(letter)))
        refuse(c_name);
    return same_bits(part, letter_type(letter));
}

// Returns the row's results.
static Node **emit_row(const Intrinsic *row, Nodes operands) {
    bool is_expression = is_expression_row(row);
    Node *node = node_new(lowering.arena, is_expression ? OPR_INTRINSIC_OP : OPR_INTRINSIC_CALL,
                          result_type_of(row, MTYPE_U8), MTYPE_V);
    node->symbol = module_intrinsic(lowering.module, intern(row->name));
    if (operands.count != row->operand_count)
        refuse(row->c_name);
    for (uint32_t index = 0; index < operands.count; index++) {
        Node *operand = operand_for(row->c_name, operands.items[index], row->operands[index]);
        add_argument(node, operand, scalar_type(operand->result));
    }
    Node **results = NEW_ARRAY(&lowering.scratch, Node *, row->result_count + 1);
    if (is_expression) {
        results[0] = in_register(node);
        return results;
    }
    node->access = aligned_access(1);
    emit(node);
    for (uint32_t index = 0; index < row->result_count; index++)
        results[index] = in_register(
            node_load_return_value(lowering.arena, letter_type(row->results[index]), index));
    return results;
}

static Value result_from(const char *c_name, IrType *type, Node **parts, uint32_t count) {
    if (count != type->part_count)
        refuse(c_name);
    if (type->kind == IR_VOID)
        return no_value();
    const MachineType *types = part_types(type);
    Value result = new_value(type);
    for (uint32_t index = 0; index < count; index++) {
        if (mtype_size(parts[index]->result) != mtype_size(types[index]))
            refuse(c_name);
        set_part(result, index, same_bits(parts[index], types[index]));
    }
    return is_scalar(type) && count == 1 ? receive(only_part(result), type) : result;
}

Value call_row(const Intrinsic *row, IrType *result, const Value *arguments, uint32_t count) {
    Nodes operands = {0};
    for (const Value *argument = arguments; argument < arguments + count; argument++) {
        Node **parts = parts_of(*argument);
        for (uint64_t index = 0; index < argument->type->part_count; index++)
            PUSH(&lowering.scratch, operands, parts[index]);
    }
    return result_from(row->c_name, result, emit_row(row, operands), row->result_count);
}

bool is_row(Name c_name) {
    return operator_builtin_for_call(c_name) || intrinsic_for_call(c_name);
}

// C converts between integers and floats, so a declaration that mixes them up is a mistake.
static void require_kind(const char *c_name, const IrType *type, char letter) {
    if (!is_scalar(type) || mtype_is_float(part_type(type)) != mtype_is_float(letter_type(letter)))
        refuse(c_name);
}

static Value call_operator(const OperatorBuiltin *row, IrType *result, const Value *arguments,
                           uint32_t count) {
    const char *letters = row->signature + strlen("f:");
    Node *node = node_new(lowering.arena, row->opr, letter_type(*row->signature), MTYPE_V);
    if (count != strlen(letters))
        refuse(row->c_name);
    require_kind(row->c_name, result, *row->signature);
    if (operator_traits[row->opr].shows == SHOWS_BOTH)
        node->descriptor = letter_type(*letters);
    node->access.space = row->space;
    for (uint32_t index = 0; index < count; index++) {
        require_kind(row->c_name, arguments[index].type, letters[index]);
        node_add_kid(lowering.arena, node,
                     operand_for(row->c_name, only_part(arguments[index]), letters[index]));
    }
    return result_from(row->c_name, result, &node, 1);
}

static IrType *element_type(char letter) {
    MachineType type = letter_type(letter);
    if (mtype_is_float(type))
        return basic_type(type == MTYPE_F4 ? IR_FLOAT : IR_DOUBLE);
    return integer_type(letter == 'h' ? 16 : 8 * mtype_size(type));
}

static Location element_location(Value group, char letter, uint32_t index) {
    const IrType *type = element_type(letter);
    return moved(locate(group, type->alignment, 0), index * type->size);
}

// Stores the groups of results, and gives the one that C returns.
static Value deliver_results(const Intrinsic *row, IrType *type, const Value *argument,
                             Node **results) {
    Node *returned = NULL;
    FOR_EACH_SIGNATURE_ITEM(item, row->signature) {
        if (item.is_result && !item.is_by_address) {
            if (item.count)
                require_kind(row->c_name, type, item.letter);
            returned = item.count ? *results++ : NULL;
            continue;
        }
        for (uint32_t index = 0; item.is_result && index < item.count; index++)
            store(element_location(*argument, item.letter, index),
                  receive(*results++, element_type(item.letter)));
        argument++;
    }
    return result_from(row->c_name, type, &returned, returned != NULL);
}

Value call_row_as_in_c(Name c_name, IrType *result, const Value *arguments, uint32_t count) {
    const OperatorBuiltin *builtin = operator_builtin_for_call(c_name);
    if (builtin)
        return call_operator(builtin, result, arguments, count);
    const Intrinsic *row = intrinsic_for_call(c_name);
    Nodes operands = {0};
    uint32_t taken = 0;
    FOR_EACH_SIGNATURE_ITEM(item, row->signature) {
        if (item.is_result && !item.is_by_address)
            continue;
        if (taken == count)
            refuse(c_name);
        Value argument = arguments[taken++];
        if (!item.is_by_address)
            require_kind(c_name, argument.type, item.letter);
        for (uint32_t index = 0; !item.is_result && index < item.count; index++)
            PUSH(&lowering.scratch, operands,
                 only_part(item.is_by_address ? load(element_location(argument, item.letter, index),
                                                     element_type(item.letter))
                                              : argument));
    }
    if (taken != count)
        refuse(c_name);
    return deliver_results(row, result, arguments, emit_row(row, operands));
}
