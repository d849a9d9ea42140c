// Asm statements: PTX's constraints, and the rewriting of the template into WHIRL's form.
#include "fe/lower/lower.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef VECTOR(char) Text;

static const char *bare_constraint(const AsmOperand *operand) {
    return operand->constraint + strspn(operand->constraint, "=+&%");
}

// The output whose register an input shares, or null.
static const AsmOperand *tied_output(const Asm *assembly, const AsmOperand *operand) {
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

static bool is_spliced(const AsmOperand *operand) {
    return strcmp(operand->constraint, "C") == 0;
}

// The characters that a "C" operand points to.
static void splice(Text *text, const AsmOperand *operand) {
    Constant address;
    Position position = operand->value->position;
    if (!evaluate(operand->value, &address) || !address.base)
        fail(position, "a \"C\" operand must be the address of a constant string");
    const Initializer *data = lower_static_data(address.base);
    for (Integer index = address.integer;
         data && index < data->bytes.count && data->bytes.items[index]; index++) {
        APPEND(*text, (char)data->bytes.items[index]);
        if (LAST(*text) == '%')
            APPEND(*text, '%');
    }
}

// Reads N or [NAME] after a percent sign. Returns null if neither is there.
static const AsmOperand *read_reference(const Asm *assembly, const char **text, Position position) {
    if (isdigit((unsigned char)**text) && assembly->operands.count) {
        unsigned long number = strtoul(*text, (char **)text, 10);
        if (number >= assembly->operands.count)
            fail(position, "the asm has no operand %%%lu", number);
        return &assembly->operands.items[number];
    }
    const char *end = **text == '[' ? strchr(*text, ']') : NULL;
    if (!end)
        return NULL;
    Name name = intern_bytes(*text + 1, end - *text - 1);
    *text = end + 1;
    FOR_EACH(operand, assembly->operands)
        if (operand->name == name)
            return operand;
    fail(position, "the asm has no operand named '%s'", name);
}

static void append_number(Text *text, const Asm *assembly, const AsmOperand *operand) {
    unsigned number = 0;
    for (const AsmOperand *other = assembly->operands.items; other < operand; other++)
        number += !is_spliced(other);
    for (const char *digits = arena_format(&front.arena, "%%%u", number); *digits; digits++)
        APPEND(*text, *digits);
}

// Beside an "a" operand, %s is its address's space, which CG fills in.
static bool names_space(const Asm *assembly, const char *text) {
    FOR_EACH(operand, assembly->operands)
        if (strcmp(operand->constraint, "a") == 0)
            return text[0] == 's' && !is_word_character(text[1]);
    return false;
}

// As with nvcc, a percent sign that refers to no operand stands for itself.
static Name rewrite_template(const Asm *assembly, Position position) {
    Text text = {0};
    for (const char *next = assembly->text; *next;) {
        if (*next != '%') {
            APPEND(text, *next++);
            continue;
        }
        if (*++next == '=')
            fail(position, "'%%=' is not supported in an asm; put its labels inside braces");
        const AsmOperand *operand = read_reference(assembly, &next, position);
        if (operand && is_spliced(operand)) {
            splice(&text, operand);
        } else if (operand) {
            append_number(&text, assembly, operand);
        } else if (names_space(assembly, next)) {
            APPEND(text, '%');
        } else {
            next += *next == '%';
            APPEND(text, '%');
            APPEND(text, '%');
        }
    }
    return intern_bytes(text.count ? text.items : "", text.count);
}

// The output as an lvalue that can be used twice.
static Expression *settle_output(Expression *target) {
    if (!target->has_effects && target->kind != EXPRESSION_DEREFERENCE)
        return target;
    Expression *effects = NULL;
    Expression *pointer = hold(build_address(target, target->position), &effects);
    lower_effect(effects);
    return build_dereference(pointer, target->position);
}

static bool is_wide(const AsmOperand *operand) {
    return strcmp(bare_constraint(operand), "q") == 0 && size_of(operand->value->type) == 16;
}

#define FORMAT(...) intern(arena_format(&front.arena, __VA_ARGS__))

// The template, with each operand named by its old number, or a wide one by its register.
static Name name_operands(const Asm *assembly, Position position) {
    Text text = {0};
    for (const char *next = assembly->text; *next;) {
        APPEND(text, *next++);
        if (LAST(text) != '%')
            continue;
        const AsmOperand *operand = read_reference(assembly, &next, position);
        const char *added = operand ? FORMAT(is_wide(operand) ? "wide%td" : "[%td]", operand - assembly->operands.items)
                            : *next == '%' ? intern_bytes(next++, 1) : "";
        while (*added)
            APPEND(text, *added++);
    }
    return intern_bytes(text.count ? text.items : "", text.count);
}

static void add_halves(Asm *split, const AsmOperand *operand, ptrdiff_t number) {
    bool writes = strpbrk(operand->constraint, "=+"), reads = !strchr(operand->constraint, '=');
    Expression *effects = NULL;
    Expression *whole = writes ? settle_output(operand->value) : hold(operand->value, &effects);
    if (effects)
        lower_effect(effects);
    for (int half = 0; half < 2; half++)
        APPEND(split->operands,
               (AsmOperand){FORMAT("%td.%d", number, half), !writes ? "l" : reads ? "+l" : "=l",
                            make_part(whole, integer_type(RANK_LONG_LONG, true), 8 * half)});
    Name halves = FORMAT("{%%[%td.0], %%[%td.1]}", number, number);
    if (reads)
        split->text = FORMAT("mov.b128 %%wide%td, %s;\n\t%s", number, halves, split->text);
    if (writes)
        split->text = FORMAT("%s\n\tmov.b128 %s, %%wide%td;", split->text, halves, number);
}

// WHIRL has no 128-bit values, so a "q" operand is two "l" operands, which the template moves to
// and from a register of its own.
static const Asm *split_wide_operands(const Asm *assembly, Position position) {
    const char *registers = "";
    FOR_EACH(operand, assembly->operands)
        if (is_wide(operand))
            registers = FORMAT("%s.reg .b128 %%wide%td;\n\t", registers, operand - assembly->operands.items);
    if (!*registers)
        return assembly;
    Asm *split = ALLOCATE(Asm);
    *split = (Asm){name_operands(assembly, position), assembly->is_volatile, assembly->clobbers_memory, 0, {0}};
    FOR_EACH(operand, assembly->operands) {
        ptrdiff_t number = operand - assembly->operands.items;
        if (tied_output(assembly, operand))
            fail(position, "an asm with a \"q\" operand cannot tie operands by number");
        if (is_wide(operand))
            add_halves(split, operand, number);
        else
            APPEND(split->operands, (AsmOperand){FORMAT("%td", number), operand->constraint, operand->value});
        split->output_count = number < assembly->output_count ? split->operands.count : split->output_count;
    }
    split->text = FORMAT("{\n\t%s%s\n\t}", registers, split->text);
    return split;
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
