// Asm statements: what PTX's constraints mean, and how operands get in and out.
#include "fe/c/lower/asm.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The output whose register an input shares, or null.
const AsmOperand *tied_output(const Asm *assembly, const AsmOperand *operand) {
    const char *constraint = bare_constraint(operand);
    unsigned long number =
        isdigit((unsigned char)*constraint) ? strtoul(constraint, NULL, 10) : UINT32_MAX;
    return number < assembly->output_count ? &assembly->operands.items[number] : NULL;
}

// The type of the register that holds the operand, or null if its constraint does not suit it.
static CType *register_type(const Asm *assembly, const AsmOperand *operand) {
    const AsmOperand *tied = tied_output(assembly, operand);
    const char *constraint = bare_constraint(tied ? tied : operand);
    CType *type = operand->value->type->plain;
    bool is_small = type->size <= 4 && !is_float(type);
    bool is_constant = operand->value->kind == EXPRESSION_INTEGER;
    if (!fits_register(type) || !*constraint || constraint[1])
        return NULL;
    switch (*constraint) {
    case 'b':
    case 'h': return is_small ? types.unsigned_int : NULL;
    case 'r': return type->size <= 4 ? types.unsigned_int : NULL;
    case 'l': return type->size == 8 || is_constant ? integer_type(RANK_LONG_LONG, true) : NULL;
    case 'f': return type->size == 4 ? float_type(RANK_FLOAT) : NULL;
    case 'd': return type->size == 8 ? float_type(RANK_DOUBLE) : NULL;
    case 'a': return is_pointer(type) ? types.address : NULL;
    case 'n':
        return operand < assembly->operands.items + assembly->output_count ? NULL : promoted(type);
    default: return NULL;
    }
}

static Expression *same_bits(Expression *value, CType *type) {
    if (is_float(value->type) != is_float(type))
        return make_node(EXPRESSION_REINTERPRET, type->plain, value, NULL);
    return convert(value, type);
}

// The output as an lvalue that can be used twice.
Expression *settle_output(Expression *target) {
    if (!target->has_effects && target->kind != EXPRESSION_DEREFERENCE)
        return target;
    Expression *effects = NULL;
    Expression *pointer = hold(build_address(target, target->position), &effects);
    lower_effect(effects);
    return build_dereference(pointer, target->position);
}

static void add_input(Node *statement, const char *constraint, Expression *value, CType *type) {
    Node *input =
        node_unary(lowering.arena, OPR_ASM_INPUT, MTYPE_V, lower_value(same_bits(value, type)));
    input->text = intern(constraint);
    node_add_kid(lowering.arena, statement, input);
}

static void add_operands(Node *statement, const Asm *assembly) {
    const AsmOperand *first = assembly->operands.items;
    FOR_EACH(operand, assembly->operands) {
        CType *type = register_type(assembly, operand);
        if (operand < first + assembly->output_count) {
            Node *output = node_new(lowering.arena, OPR_ASM_OUTPUT, value_type(type), MTYPE_V);
            output->text = intern(bare_constraint(operand));
            node_add_kid(lowering.arena, statement, output);
        } else if (!is_spliced(operand)) {
            add_input(statement, bare_constraint(operand), operand->value, type);
        }
    }
    for (uint32_t number = 0; number < assembly->output_count; number++)
        if (strchr(first[number].constraint, '+'))
            add_input(statement, arena_format(&front.arena, "%u", number),
                      value_of(first[number].value), register_type(assembly, &first[number]));
}

static void store_outputs(const Asm *assembly) {
    Expression *assignments = NULL;
    for (uint32_t number = 0; number < assembly->output_count; number++) {
        const AsmOperand *operand = &assembly->operands.items[number];
        Expression *result =
            make_temporary(register_type(assembly, operand), operand->value->position);
        store(lower_location(result),
              node_load_return_value(lowering.arena, value_type(result->type), number));
        if (*bare_constraint(operand) == 'h' && operand->value->type->size > 2)
            result = convert(result, integer_type(RANK_SHORT, true));
        assignments = make_sequence(
            assignments, make_assignment(operand->value, same_bits(result, operand->value->type)));
    }
    if (assignments)
        lower_effect(assignments);
}

// An empty asm with another machine's constraints only passes tied inputs to their outputs.
static void lower_foreign_operands(const Asm *assembly) {
    Expression *effects = NULL, *assignments = NULL;
    for (uint32_t number = assembly->output_count; number < assembly->operands.count; number++) {
        const AsmOperand *operand = &assembly->operands.items[number];
        const AsmOperand *tied = tied_output(assembly, operand);
        Position position = operand->value->position;
        if (!tied) {
            effects = make_sequence(effects, operand->value);
            continue;
        }
        Expression *value = build_cast(hold(operand->value, &effects), tied->value->type, position);
        assignments = make_sequence(assignments, make_assignment(tied->value, value));
    }
    if (effects)
        lower_effect(effects);
    if (assignments)
        lower_effect(assignments);
}

void lower_asm(const Asm *assembly, Position position) {
    assembly = split_wide_operands(assembly, position);
    Node *statement = node_new(lowering.arena, OPR_ASM_STMT, MTYPE_V, MTYPE_V);
    statement->text = rewrite_template(assembly, position);
    statement->flags = (assembly->is_volatile ? NODE_ASM_VOLATILE : 0) |
                       (assembly->clobbers_memory ? NODE_ASM_CLOBBERS_MEMORY : 0);
    const AsmOperand *unsuited = NULL;
    FOR_EACH_BACKWARD(operand, assembly->operands)
        unsuited = is_spliced(operand) || register_type(assembly, operand) ? unsuited : operand;
    if (unsuited && statement->text[strspn(statement->text, " \t\n")])
        fail(unsuited->value->position,
             "the constraint \"%s\" does not suit an operand of type '%s'", unsuited->constraint,
             type_text(unsuited->value->type->plain));
    for (uint32_t number = 0; number < assembly->output_count; number++)
        assembly->operands.items[number].value =
            settle_output(assembly->operands.items[number].value);
    if (unsuited) {
        lower_foreign_operands(assembly);
        emit(statement);
        return;
    }
    add_operands(statement, assembly);
    emit(statement);
    store_outputs(assembly);
}
