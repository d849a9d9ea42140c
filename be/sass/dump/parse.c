// Parses a function of the machine IR.
#include "be/sass/dump/text.h"
#include "be/sass/passes.h"

enum { VALUE_LIMIT = 1 << 24, BLOCK_LIMIT = 1 << 22, FRAME_LIMIT = 1 << 22 };

typedef struct {
    Parser *parser;
    MachineFunction *function;
    MachineBlock *block;
    uint32_t file, line, ptx_line;
} Reading;

static Operand scan_value(Parser *parser, void *context, unsigned width) {
    (void)width;
    MachineFunction *function = context;
    SassOperandKind kind = expect_word(parser, value_prefixes, "a value");
    ValueId value = scan_number(parser, VALUE_LIMIT);
    while (function->values.count <= value)
        new_value(function, SASS_ABSENT);
    ValueInfo *info = info_of(function, value);
    if (!value || (info->kind && info->kind != kind))
        syntax_error(parser, "values are numbered from 1, and each number has one kind");
    info->kind = kind;
    if (function->stage == ALLOCATED) {
        expect(parser, ":");
        info->number = scan_number(parser, SASS_RZ);
    }
    return operand_of(function, value);
}

static MachineBlock *scan_block(const Reading *reading) {
    expect(reading->parser, "b");
    uint32_t id = scan_number(reading->parser, BLOCK_LIMIT);
    if (id > reading->parser->lines.count)
        syntax_error(reading->parser, "there is no such block");
    while (reading->function->blocks.count <= id)
        new_block(reading->function);
    return reading->function->blocks.items[id];
}

static void parse_settings(Parser *parser, MachineFunction *function) {
    function->stage = expect_word(parser, stage_words, "the code's stage");
    function->register_limit = SASS_RZ - 2;
    function->predicate_limit = SASS_PT;
    while (!at_end_of_line(parser)) {
        if (take(parser, "registers")) {
            function->register_limit = scan_number(parser, SASS_RZ);
        } else if (take(parser, "predicates")) {
            function->predicate_limit = scan_number(parser, SASS_PT);
        } else if (take(parser, "kernel")) {
            function->is_kernel = true;
        } else if (take(parser, "routine")) {
            function->is_routine = true;
        } else if (take(parser, "saves_barriers")) {
            function->saves_barriers = true;
        } else if (take(parser, "dynamic_shared")) {
            function->sets_dynamic_shared = true;
            function->dynamic_shared_offset = scan_number(parser, INT32_MAX);
        } else if (take(parser, "frame")) {
            function->frame_bytes = scan_number(parser, FRAME_LIMIT);
        } else {
            expect(parser, "spills");
            function->spill_store_bytes = scan_number(parser, INT32_MAX);
            function->spill_load_bytes = scan_number(parser, INT32_MAX);
        }
    }
}

// bN: [cold] [<- PREDECESSOR, ...]
static void parse_label(Reading *reading) {
    Parser *parser = reading->parser;
    MachineBlock *block = scan_block(reading);
    if (block->id != (reading->block ? reading->block->id + 1 : 0))
        syntax_error(parser, "blocks are numbered in order, from 0");
    reading->block = block;
    expect(parser, ":");
    block->is_cold = take(parser, "cold");
    for (bool more = take(parser, "<-"); more; more = take(parser, ","))
        PUSH(reading->function->arena, block->predecessors, scan_block(reading));
}

static void parse_incoming(const Reading *reading, Instruction *phi) {
    uint32_t count = reading->block->predecessors.count;
    phi->incoming = NEW_ARRAY(reading->function->arena, ValueId, count + 1);
    expect(reading->parser, "[");
    for (uint32_t index = 0; index < count; index++) {
        if (index)
            expect(reading->parser, ",");
        if (!take(reading->parser, "_"))
            phi->incoming[index] = scan_value(reading->parser, reading->function, 1).values[0];
    }
    expect(reading->parser, "]");
}

static void parse_instruction(Reading *reading) {
    Parser *parser = reading->parser;
    MachineBlock *block = reading->block;
    Instruction *instruction = NEW(reading->function->arena, Instruction);
    scan_instruction(parser, instruction, scan_value, reading->function);
    if (opcode_of(instruction) == PSEUDO_PHI)
        parse_incoming(reading, instruction);
    for (bool more = take(parser, "->"); more; more = take(parser, ",")) {
        if (block->successor_count == COUNT_OF(block->successors))
            syntax_error(parser, "a block has at most two successors");
        block->successors[block->successor_count++] = scan_block(reading);
    }
    if (take(parser, "at")) {
        reading->ptx_line = scan_number(parser, UINT32_MAX);
        reading->file = at_end_of_line(parser) ? 0 : scan_number(parser, UINT32_MAX);
        reading->line = at_end_of_line(parser) ? 0 : scan_number(parser, UINT32_MAX);
    }
    instruction->ptx_line = reading->ptx_line;
    instruction->file = reading->file;
    instruction->line = reading->line;
    append_instruction(block, instruction);
}

void parse_machine(DumpReader *reader) {
    Compilation *compilation = reader->compilation;
    Parser *parser = &reader->parser;
    MachineFunction *function = compilation->machine = NEW(&compilation->arena, MachineFunction);
    function->arena = &compilation->arena;
    new_value(function, SASS_ABSENT);
    const Line *first = parser->line;
    Reading reading = {.parser = parser, .function = function};
    parse_settings(parser, function);
    for (end_line(parser); at_code(reader); end_line(parser)) {
        if (!reading.block || starts_with(parser->next, "b"))
            parse_label(&reading);
        else
            parse_instruction(&reading);
    }
    const char *fault = find_fault(function, &compilation->scratch);
    if (fault)
        fatal_at((Place){.file = parser->path, .line = first->number}, "%s", fault);
}
