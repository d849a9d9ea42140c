// Intrinsics and inline asm in a dump. An intrinsic is the name of its row. An asm is its text,
// and its attributes give its effects and the roles of its operands, which count from 0.
//
//     TN3 :- intrinsic.global atomic_add_u32 TN1 TN2
//     TN4 :- asm "ld.u32 %0, %2;" TN3 TN1 {reads, tie 0 to 0, address 1}
#include "be/cg/dump/parts.h"

#include <string.h>

static const Word effect_attributes[] = {
    {EFFECT_READS, "reads"},
    {EFFECT_WRITES, "writes"},
    {EFFECT_ORDERS_MEMORY, "orders"},
    {EFFECT_CONVERGENT, "convergent"},
    {EFFECT_VOLATILE, "volatile"},
    {EFFECT_NO_RETURN, "no_return"},
    {EFFECT_ORDERS_RESTRICT, "orders_restrict"},
    {EFFECT_ACQUIRES, "acquires"},
    {EFFECT_READS_CLOCK, "reads_clock"},
    {0},
};

void write_template(FILE *stream, const Template *template) {
    if (template->intrinsic)
        write_word(stream, template->intrinsic->name);
    else
        print_quoted(stream, intern(template->text));
}

void write_template_attributes(Attributes *list, const OP *op) {
    const Template *template = op->template;
    if (template->intrinsic) {
        if (strcmp(template->text, template->intrinsic->ptx) != 0) {
            write_attribute(list, "text ");
            print_quoted(list->stream, intern(template->text));
        }
        return;
    }
    write_flags(list, effect_attributes, template->effects);
    for (uint32_t index = 0; index < op->operand_count; index++)
        if (template->ties[index] != NOT_TIED)
            write_attribute(list, "tie %u to %d", index, template->ties[index]);
    if (template->address != NO_ADDRESS)
        write_attribute(list, "address %d", template->address);
}

Template *scan_template(OpReader *reader, Opcode opcode) {
    Template *template = NEW(reader->cg->arena, Template);
    if (opcode == TOP_ASM) {
        *template = (Template){.text = scan_quoted(reader->parser), .address = NO_ADDRESS};
        return template;
    }
    const Intrinsic *row = intrinsic_named(scan_word(reader->parser));
    if (!row || !row->ptx)
        syntax_error(reader->parser, "no instruction has this name");
    *template = (Template){.text = row->ptx,
                           .intrinsic = row,
                           .effects = row->effects,
                           .first_operand = 1,
                           .address = row->signature[2] == 'a' ? 0 : NO_ADDRESS};
    return template;
}

static int scan_index(Parser *parser, uint32_t count, const char *what) {
    uint64_t index = scan_number(parser, UINT32_MAX);
    if (index >= count)
        syntax_error(parser, "the asm has no such %s", what);
    return (int)index;
}

static int *ties_of(OpReader *reader, const OP *op, Template *template) {
    if (!template->ties) {
        template->ties = NEW_ARRAY(reader->cg->arena, int, op->operand_count + 1);
        for (uint32_t index = 0; index < op->operand_count; index++)
            template->ties[index] = NOT_TIED;
    }
    return template->ties;
}

bool take_template_attribute(OpReader *reader, const OP *op, Template *template) {
    Parser *parser = reader->parser;
    if (template->intrinsic) {
        if (!take(parser, "text"))
            return false;
        template->text = scan_quoted(parser);
    } else if (take(parser, "tie")) {
        int operand = scan_index(parser, op->operand_count, "operand");
        expect(parser, "to");
        ties_of(reader, op, template)[operand] = scan_index(parser, op->result_count, "result");
    } else if (take(parser, "address")) {
        template->address = scan_index(parser, op->operand_count, "operand");
    } else {
        return take_flag(parser, effect_attributes, &template->effects);
    }
    return true;
}

void complete_template(OpReader *reader, const OP *op, Template *template) {
    const Intrinsic *row = template->intrinsic;
    if (!row) {
        ties_of(reader, op, template);
        template->first_operand = (int)op->result_count;
        return;
    }
    // An atomic that has become a reduction has lost its result.
    uint32_t most_results = row->signature[0] != 'v';
    if (op->operand_count != strlen(row->signature + 2) || op->result_count > most_results)
        syntax_error(reader->parser, "%s has the signature %s", row->name, row->signature);
}
