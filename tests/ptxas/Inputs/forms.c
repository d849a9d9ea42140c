// sass-forms ARCHITECTURE list: prints every form of every operation, with edge values in each
//     field, as lines of `bits text`.
// sass-forms ARCHITECTURE encode: does the same for lines of `address text` on standard input, with
//     `-` for the bits of one that the table lacks.
#include "targ_info/sass/forms.h"

#include "be/sass/finish/accesses.h"
#include "common/support/diagnostics.h"
#include "common/support/options.h"

#include <stdlib.h>

static uint32_t address;

static void print_encoded(const SassInstruction *instruction) {
    SassWord word = sass_encode(instruction, address);
    printf("%016llx%016llx ", (unsigned long long)(word >> 64), (unsigned long long)word);
    sass_print(stdout, instruction);
    putchar('\n');
    address += SASS_INSTRUCTION_BYTES;
}

// Prints it if it has a form, after checking that its text reads back as the same bits. It gets
// every scoreboard that we might give it.
static void try(const SassInstruction *instruction, const Form *form) {
    if (!sass_has_form(instruction) || variant_for(instruction)->form != form)
        return;
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    sass_print(stream, instruction);
    fputc(';', stream);
    sass_print_control(stream, instruction->control);
    fclose(stream);
    SassInstruction parsed;
    ASSERT(sass_parse(text, &parsed) && sass_encode(&parsed, 0) == sass_encode(instruction, 0),
           "'%s' does not read back", text);
    // nvdisasm rejects a scoreboard that an operation cannot have.
    Accesses accesses = accesses_of(instruction);
    parsed = *instruction;
    parsed.control.signals_written = has_late_result(instruction, &accesses) << 5;
    parsed.control.signals_read = can_signal_read(instruction, &accesses) << 4;
    print_encoded(&parsed);
}

static SassOperand *slot_of(SassInstruction *instruction, const Field *field) {
    return (SassOperand *)operand_at(instruction, field->operand);
}

// Different in each field, so that two cannot be mistaken for each other.
static SassOperand usual_operand(const Form *form, const Field *field) {
    bool is_uniform = is_uniform_field(form, field);
    uint16_t number = field->flags & IS_REPEATED ? SOURCE(0) : field->operand;
    switch (field->kind) {
    case FIELD_PREDICATE:
        return (SassOperand){is_uniform ? SASS_UNIFORM_PREDICATE : SASS_PREDICATE, 0, number % 7,
                             0};
    case FIELD_BARRIER: return (SassOperand){SASS_BARRIER, 0, 5, 0};
    case FIELD_SPECIAL: return (SassOperand){SASS_SPECIAL, 0, SR_CLOCK_LOW, 0};
    case FIELD_NUMBER:
    case FIELD_TRUTH_TABLE:
    case FIELD_OFFSET: return (SassOperand){SASS_IMMEDIATE, 0, 0, number};
    case FIELD_CONSTANT: return (SassOperand){SASS_CONSTANT, 0, 3, 0x40};
    case FIELD_TARGET:
    case FIELD_DISTANCE: return (SassOperand){SASS_CODE_LABEL, 0, 0, address + 0x30};
    default:
        return (SassOperand){is_uniform ? SASS_UNIFORM_REGISTER : SASS_REGISTER, 0, 4 * number + 4,
                             0};
    }
}

static void try_operand(SassInstruction instruction, const Form *form, const Field *field,
                        SassOperand operand) {
    static const uint8_t flags[] = {0,
                                    SASS_NEGATED,
                                    SASS_ABSOLUTE,
                                    SASS_NEGATED | SASS_ABSOLUTE,
                                    SASS_LOW_HALVES,
                                    SASS_HIGH_HALVES,
                                    SASS_TIMES_4,
                                    SASS_TIMES_8,
                                    SASS_TIMES_16};
    for (size_t i = 0; i < (operand.kind == SASS_ABSENT ? 1 : COUNT_OF(flags)); i++) {
        operand.flags = flags[i];
        *slot_of(&instruction, field) = operand;
        try(&instruction, form);
    }
}

static void try_edges(SassInstruction usual, const Form *form, const Field *field) {
    bool is_result = field->operand < SOURCE(0);
    unsigned width = is_result ? usual.operation->result_widths[field->operand]
                               : usual.operation->source_widths[field->operand - SOURCE(0)];
    uint32_t top = field->size > 4 ? 1u << (MIN(field->size, 32) - 1) : 1u << 31;
    const SassOperand edges[] = {
        {SASS_ABSENT, 0, 0, 0},
        {SASS_REGISTER, 0, 0, 0},
        {SASS_REGISTER, 0, 252 - width, 0},
        {SASS_UNIFORM_REGISTER, 0, 0, 0},
        {SASS_UNIFORM_REGISTER, 0, 60 - width, 0},
        {SASS_PREDICATE, 0, 0, 0},
        {SASS_PREDICATE, 0, 6, 0},
        {SASS_UNIFORM_PREDICATE, 0, 6, 0},
        {SASS_BARRIER, 0, 0, 0},
        {SASS_BARRIER, 0, 15, 0},
        {SASS_CONSTANT, 0, 0, 8},
        {SASS_CONSTANT, 0, 17, 0x7ff8},
        {SASS_CONSTANT, 0, 3, 0xfff8},
        {SASS_IMMEDIATE, 0, 0, 1},
        {SASS_IMMEDIATE, 0, 0, 0x3c00c180},
        {SASS_IMMEDIATE, 0, 0, top - 1},
        {SASS_IMMEDIATE, 0, 0, -top},
        {SASS_IMMEDIATE, 0, 0, (uint32_t)low_mask(field->size)},
        {SASS_IMMEDIATE, 0, 0, UINT32_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        try_operand(usual, form, field, edges[i]);
    if (field->kind == FIELD_TARGET)
        try_operand(usual, form, field, (SassOperand){SASS_CODE_LABEL, 0, 0, 0x10});
    if (field->kind == FIELD_TARGET || field->kind == FIELD_DISTANCE)
        try_operand(usual, form, field, (SassOperand){SASS_CODE_LABEL, 0, 0, 0x7fffff0});
    for (uint16_t number = 0; field->kind == FIELD_SPECIAL && number < 256; number++)
        if (sass_special_name(number) && (number != SR_BLOCK_IN_CLUSTER || sass_is_hopper()))
            try_operand(usual, form, field, (SassOperand){SASS_SPECIAL, 0, number, 0});
}

static const Form *current_form;
static unsigned spelling_count;

// Every spelling is tried once, and some with every edge.
static void try_spelling(const char *name) {
    const Form *form = current_form;
    SassInstruction usual = {.operation = sass_operation("%s", name), .control.stall = 1};
    for (const Field *field = form->fields; field->kind; field++)
        if (has_operand(field))
            *slot_of(&usual, field) = usual_operand(form, field);
    uint32_t before = address;
    try(&usual, form);
    ASSERT(address != before, "%s does not take the operands of its own form", name);
    spelling_count++;
    if (!is_power_of_two(spelling_count) || spelling_count == 2 || spelling_count > 8)
        return;
    for (const Field *field = form->fields; field->kind; field++) {
        if (!has_operand(field))
            continue;
        try_edges(usual, form, field);
        // B has another place, and other flags, beside a C that is no register.
        SassInstruction swapped = usual;
        if (field->kind == FIELD_B && field[1].kind == FIELD_C) {
            *slot_of(&swapped, field + 1) = (SassOperand){SASS_UNIFORM_REGISTER, 0, 8, 0};
            try_edges(swapped, form, field);
        }
    }
    bool is_uniform = sass_takes_uniform_guard(usual.operation);
    usual.guard =
        (SassOperand){is_uniform ? SASS_UNIFORM_PREDICATE : SASS_PREDICATE, SASS_NEGATED, 6, 0};
    try(&usual, form);
}

static void list_forms(void) {
    for (current_form = sass_forms; current_form < sass_forms + sass_form_count; current_form++) {
        spelling_count = 0;
        if (target_has_form(current_form) && current_form->opcode != SASS_LABEL)
            for_each_spelling(current_form, try_spelling);
    }
}

static void encode_lines(void) {
    char line[512];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        char *text;
        address = (uint32_t)strtoul(line, &text, 16);
        SassInstruction instruction;
        if (sass_parse(text, &instruction))
            print_encoded(&instruction);
        else
            printf("- %s\n", text);
    }
}

int main(int count, char **arguments) {
    if (count != 3)
        fatal("usage: sass-forms ARCHITECTURE list|encode");
    options.architecture = (int)strtol(arguments[1], NULL, 10);
    if (!strcmp(arguments[2], "list"))
        list_forms();
    else
        encode_lines();
    return 0;
}
